#include "checker/explore/shrink.h"

#include "checker/explore/lenient_chooser.h"
#include "checker/explore/run_limit.h"
#include "core/system/interruption.h"

/* Runs that are long, or that have many ranks, are fewer. */
enum { MOST_RUNS = 400, FEWEST_RUNS = 32, WORK_LIMIT = 1 << 18, WORK_PER_RANK = 64 };

/* The answers of a whole shaken run may all build on each other, and then no stretch can go. */
enum { FRUITLESS_RUNS = 10, FEW_ANSWERS = 16 };

/* A run that is twice as long as the first, and this much, is no better way to the symptom. */
enum { SPARE_STEPS = 10000 };

struct shrinker {
    struct runner *runner;
    struct symptom *symptom;
    GArray *best;
    bool is_lenient; /* see lenient_chooser.h */
    GArray *made;    /* all the answers of the lenient run of the best ones, or NULL */
    int runs, fruitless_runs;
    uint64_t work;
    uint64_t most_steps, usual_polls; /* as in struct run_limit */
    int64_t longest_us;               /* of a run */
    int64_t halfway_us;               /* to the deadline, or 0 */
    vtime latest_time;                /* of the latest run */
};

static void replace(GArray **array, GArray *other)
{
    g_clear_pointer(array, g_array_unref);
    *array = other;
}

static GArray *overruling_answers(const struct run *run)
{
    const struct schedule_chooser *chooser = &run->schedule_chooser;
    GArray *overruling = answers_new();
    for (guint i = 0; i < chooser->answers->len; i++)
        if (chooser->followed[i].fate == FATE_OVERRULING)
            g_array_append_vals(overruling, answers_at(chooser->answers, i), 1);
    return overruling;
}

static struct run *make_run(struct shrinker *shrinker, const GArray *answers)
{
    struct lenient_chooser lenient;
    struct run_limit limit = run_limit_make(shrinker->most_steps, shrinker->usual_polls);
    struct run_options options = {.answers = answers,
                                  .supervisor = &limit.chooser,
                                  .observers = {&limit.observer},
                                  .deadline_us = interruption_deadline_us(),
                                  .may_be_void = true,
                                  .resumes = true,
                                  .skips_search = shrinker->symptom->skips_search};
    if (shrinker->is_lenient) {
        lenient_chooser_init(&lenient, g_steal_pointer(&options.answers));
        options.chooser = &lenient.chooser;
    }
    int64_t start_us = g_get_monotonic_time();
    struct run *run = runner_run(shrinker->runner, &options);
    if (shrinker->is_lenient)
        lenient_chooser_clear(&lenient);
    if (run->result.is_void) {
        run_free(run);
        return make_run(shrinker, answers);
    }
    if (shrinker->runs++ == 0) {
        shrinker->most_steps = SPARE_STEPS + 2 * limit.steps;
        shrinker->usual_polls = limit.polls;
    }
    shrinker->longest_us = MAX(shrinker->longest_us, g_get_monotonic_time() - start_us);
    shrinker->work += limit.steps + WORK_PER_RANK * (uint64_t)shrinker->runner->report->ranks;
    shrinker->latest_time = run->result.virtual_time;
    return run;
}

/* If the symptom stays, those of the answers that overruled a default become the best ones. */
static bool try_answers(struct shrinker *shrinker, GArray *answers)
{
    struct run *run = make_run(shrinker, answers);
    bool shows =
        run->result.end != WORLD_UNSATISFIED && shrinker->symptom->shows(shrinker->symptom, run);
    shrinker->fruitless_runs = shows ? 0 : shrinker->fruitless_runs + 1;
    if (shows && shrinker->is_lenient)
        replace(&shrinker->made, g_array_ref(run->logger.answers));
    if (shows)
        replace(&shrinker->best,
                shrinker->is_lenient ? g_array_ref(answers) : overruling_answers(run));
    run_free(run);
    return shows;
}

/* The run that shows the symptom to the user has to fit in as well. */
static bool has_time(const struct shrinker *shrinker)
{
    int64_t needed_us = (2 + shrinker->is_lenient) * shrinker->longest_us;
    int64_t deadline_us = interruption_deadline_us();
    return !interruption_is_due() &&
           (deadline_us == 0 || g_get_monotonic_time() + needed_us < deadline_us);
}

static bool may_go_on(const struct shrinker *shrinker)
{
    bool is_cheap = shrinker->work < WORK_LIMIT;
    bool is_late = shrinker->halfway_us != 0 && g_get_monotonic_time() > shrinker->halfway_us;
    return has_time(shrinker) && !is_late &&
           shrinker->runs < (is_cheap ? MOST_RUNS : FEWEST_RUNS) &&
           (shrinker->fruitless_runs < FRUITLESS_RUNS || shrinker->best->len <= FEW_ANSWERS);
}

static bool try_without(struct shrinker *shrinker, guint first, guint count)
{
    g_autoptr(GArray) fewer = answers_new();
    for (guint i = 0; i < shrinker->best->len; i++) {
        const struct answer *answer = answers_at(shrinker->best, i);
        /* Without it, the late turns of threads are no choices. So it only goes alone. */
        if (i < first || i - first >= count || (count > 1 && answer->kind == CHOICE_FURTHER))
            g_array_append_vals(fewer, answer, 1);
    }
    return fewer->len < shrinker->best->len && (fewer->len > 0 || count == 1) &&
           try_answers(shrinker, fewer);
}

/* Tries to do without each stretch of `size` answers. True if one could go. */
static bool drop_stretches(struct shrinker *shrinker, guint size)
{
    bool dropped = false;
    for (guint at = 0; at < shrinker->best->len && may_go_on(shrinker);) {
        if (try_without(shrinker, at, size))
            dropped = true;
        else
            at += size;
    }
    return dropped;
}

static void halve_stretches(struct shrinker *shrinker, guint fewest)
{
    for (guint size = G_MAXUINT; size > 2 && shrinker->best->len > fewest && may_go_on(shrinker);) {
        size = (MIN(size, shrinker->best->len) + 1) / 2;
        if (size > 1)
            drop_stretches(shrinker, size);
    }
}

/* A run mostly ends soon after its cause, so first only the last answers are kept. */
static void cut_down_leniently(struct shrinker *shrinker)
{
    enum { TAIL_SHARE = 6 };
    g_autoptr(GArray) exact = g_array_ref(shrinker->best);
    shrinker->is_lenient = true;
    while (shrinker->best->len > FEW_ANSWERS && may_go_on(shrinker) &&
           try_without(shrinker, 0, shrinker->best->len - shrinker->best->len / TAIL_SHARE))
        continue;
    halve_stretches(shrinker, FEW_ANSWERS / 2);
    shrinker->is_lenient = false;
    g_autoptr(GArray) made = g_steal_pointer(&shrinker->made);
    if (!made || !try_answers(shrinker, made) || shrinker->best->len > exact->len)
        replace(&shrinker->best, g_array_ref(exact));
}

GArray *shrink_answers(struct runner *runner, const GArray *answers, struct symptom *symptom)
{
    struct shrinker shrinker = {runner, symptom, .most_steps = UINT64_MAX,
                                .usual_polls = UINT64_MAX};
    if (interruption_deadline_us() != 0)
        shrinker.halfway_us = (g_get_monotonic_time() + interruption_deadline_us()) / 2;
    g_autoptr(GArray) all = g_array_copy((GArray *)answers);
    if (interruption_is_due() || !try_answers(&shrinker, all))
        return NULL;
    /* If the timing varies by itself, so do the defaults, and no answer can be left to them. */
    vtime time = shrinker.latest_time;
    if (has_time(&shrinker) && (!try_answers(&shrinker, all) || shrinker.latest_time != time) &&
        !interruption_is_due()) {
        g_array_unref(shrinker.best);
        return g_steal_pointer(&all);
    }
    if (shrinker.best->len > FEW_ANSWERS)
        cut_down_leniently(&shrinker);
    halve_stretches(&shrinker, 1);
    while (drop_stretches(&shrinker, 1))
        continue;
    return shrinker.best;
}
