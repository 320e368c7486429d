#include "checker/explore/shrink.h"

#include "core/system/interruption.h"

enum { RUN_LIMIT = 400 };

struct shrinker {
    struct runner *runner;
    struct symptom *symptom;
    GArray *best;
    int runs;
    vtime latest_time; /* of the latest run */
};

/* If the symptom stays, those of the answers that overruled a default become the best ones. */
static bool try_answers(struct shrinker *shrinker, const GArray *answers)
{
    shrinker->runs++;
    struct run *run = runner_run(
        shrinker->runner,
        &(struct run_options){.answers = answers, .deadline_us = interruption_deadline_us()});
    shrinker->latest_time = run->result.virtual_time;
    bool shows =
        run->result.end != WORLD_UNSATISFIED && shrinker->symptom->shows(shrinker->symptom, run);
    if (shows) {
        GArray *overruling = answers_new();
        for (guint i = 0; i < answers->len; i++)
            if (run->schedule_chooser.followed[i].fate == FATE_OVERRULING)
                g_array_append_vals(overruling, answers_at(answers, i), 1);
        g_clear_pointer(&shrinker->best, g_array_unref);
        shrinker->best = overruling;
    }
    run_free(run);
    return shows;
}

static bool may_go_on(const struct shrinker *shrinker)
{
    return shrinker->runs < RUN_LIMIT && !interruption_is_due();
}

/* Tries to do without each stretch of `size` answers. True if one could go. */
static bool drop_stretches(struct shrinker *shrinker, guint size)
{
    bool dropped = false;
    for (guint at = 0; at < shrinker->best->len && may_go_on(shrinker);) {
        g_autoptr(GArray) fewer = g_array_copy(shrinker->best);
        g_array_remove_range(fewer, at, MIN(size, fewer->len - at));
        if (try_answers(shrinker, fewer))
            dropped = true;
        else
            at += size;
    }
    return dropped;
}

GArray *shrink_answers(struct runner *runner, const GArray *answers, struct symptom *symptom)
{
    struct shrinker shrinker = {runner, symptom};
    if (interruption_is_due() || !try_answers(&shrinker, answers))
        return NULL;
    /* If the timing varies by itself, so do the defaults, and no answer can be left to them. */
    vtime time = shrinker.latest_time;
    if ((!try_answers(&shrinker, answers) || shrinker.latest_time != time) &&
        !interruption_is_due()) {
        g_array_unref(shrinker.best);
        return g_array_copy((GArray *)answers);
    }
    for (guint size = shrinker.best->len; size > 1 && may_go_on(&shrinker); size = (size + 1) / 2)
        drop_stretches(&shrinker, size);
    while (drop_stretches(&shrinker, 1))
        continue;
    return shrinker.best;
}
