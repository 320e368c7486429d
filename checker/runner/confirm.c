#include "checker/runner/confirm.h"

#include "core/world/interface/chooser.h"

enum {
    /* A loop that waits in a way that the world cannot see through must not go on for ever. */
    OPERATIONS_AT_LEAST = 200000,
    OPERATIONS_FACTOR = 4, /* on those of the run that is in doubt */
    DEPTH_LIMIT = 2,       /* a run that goes another way has candidates of its own */
};

/* Watches a confirming run, and ends one that goes on too long. */
struct confirmation {
    struct chooser chooser;
    struct finding_sink sink;
    uint64_t operations_left;
    struct candidate *expected; /* or NULL */
    struct candidate *other;    /* the deadlock, if it is not the one that `expected` describes */
};

static void started(struct chooser *chooser, struct operation *operation)
{
    struct confirmation *watch = CONTAINER_OF(chooser, struct confirmation, chooser);
    if (!operation->poll && --watch->operations_left == 0)
        world_stop(chooser->world, WORLD_GAVE_UP, "it went on far longer than the first");
}

static void keep_finding(struct finding_sink *sink, const struct finding *finding)
{
    CONTAINER_OF(sink, struct confirmation, sink)->other = candidate_of_finding(finding);
}

static bool is_blocked_at(const struct world *world, const struct location *location)
{
    if ((guint)location->job >= world->jobs->len)
        return false;
    const struct job *job = world->jobs->pdata[location->job];
    if (location->rank >= job->size)
        return false;
    const struct process *process = world_process(world, job->first_process + location->rank);
    for (int i = 0; i < (int)process->threads->len; i++) {
        const struct wait *wait = &process_thread(process, i)->wait;
        if (wait->active && wait->site == location->site)
            return true;
    }
    return false;
}

static void run_ended(struct chooser *chooser)
{
    struct confirmation *watch = CONTAINER_OF(chooser, struct confirmation, chooser);
    const struct finding *expected = watch->expected ? &watch->expected->finding : NULL;
    if (chooser->world->end == WORLD_DEADLOCKED &&
        !(expected && expected->location_count > 0 &&
          is_blocked_at(chooser->world, expected->locations)))
        deadlock_describe(chooser->world, RULE_DEADLOCK_IF_CALL_WAITS, &watch->sink);
}

/* Leaves only the answers that make a send or a collective wait. False if there were no others. */
static bool drop_choices(GArray *answers)
{
    guint kept = 0;
    guint before = answers->len;
    for (guint i = 0; i < before; i++) {
        enum choice_kind kind = answers_at(answers, i)->kind;
        if (kind == CHOICE_BUFFER || kind == CHOICE_SYNC || kind == CHOICE_EARLY ||
            kind == CHOICE_TASK)
            *answers_at(answers, kept++) = *answers_at(answers, i);
    }
    return g_array_set_size(answers, kept)->len < before;
}

/* Without a candidate, `steering` says which calls wait. */
static struct candidate *try_run(struct run *run, struct runner *runner,
                                 const struct run_options *options, struct candidate *candidate,
                                 struct run_options steering)
{
    struct confirmation watch = {{.started = started, .run_ended = run_ended},
                                 {keep_finding},
                                 OPERATIONS_AT_LEAST + OPERATIONS_FACTOR * run->result.operations,
                                 candidate};
    struct run *second = runner_run(
        runner, &(struct run_options){.answers = candidate ? candidate->answers : NULL,
                                      .chooser = steering.chooser,
                                      .supervisor = &watch.chooser,
                                      .deadline_us = options->deadline_us,
                                      .guesses_loops = options->guesses_loops && !candidate,
                                      .locking = steering.locking,
                                      .skips_unseen_waits = true,
                                      .confirms = options->confirms + (candidate != NULL)});
    struct candidate *found = g_steal_pointer(&second->hidden);
    if (second->result.end == WORLD_DEADLOCKED) {
        found =
            watch.other ? g_steal_pointer(&watch.other) : candidate_of_finding(&candidate->finding);
        g_array_append_vals(found->answers, second->logger.answers->data,
                            second->logger.answers->len);
    }
    g_clear_pointer(&watch.other, candidate_free);
    bool is_lost = second->result.end == WORLD_UNSATISFIED;
    bool tries_again = is_lost && candidate && drop_choices(candidate->answers);
    run->has_doubts |= second->has_doubts || second->result.end == WORLD_GAVE_UP ||
                       second->result.end == WORLD_FAILED;
    run_free(second);
    return tries_again ? try_run(run, runner, options, candidate, steering) : found;
}

static int put_off_single_locks(struct chooser *chooser, const struct choice *choice)
{
    bool is_single = choice->site && g_str_equal(choice->site->call, "MPI_Win_lock");
    return is_single && !choice->last_call ? CHOICE_LATER : choice->answer;
}

/* Early locks are tried as they come, and then ahead of their rivals. */
static struct candidate *try_other_waits(struct run *run, struct runner *runner,
                                         const struct run_options *options)
{
    struct chooser single_locks_last = {1U << CHOICE_TURN, put_off_single_locks};
    bool tries_locks = run->early_locks_matter && options->locking == LOCKING_BOTH_WAYS;
    const struct {
        bool is_needed;
        struct run_options steering;
    } tries[] = {
        {tries_locks, {.locking = LOCKING_EARLY}},
        {tries_locks, {.locking = LOCKING_EARLY, .chooser = &single_locks_last}},
        {run->unseen_waits.kinds != 0, {.locking = LOCKING_AS_TOLD, .chooser = &run->unseen_waits}},
    };
    struct candidate *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(tries); i++)
        if (tries[i].is_needed)
            found = try_run(run, runner, options, NULL, tries[i].steering);
    return found;
}

struct candidate *confirm_candidates(struct run *run, struct runner *runner,
                                     const struct run_options *options, GPtrArray *candidates)
{
    struct candidate *found = NULL;
    guint count = candidates->len;
    if (count > 0 && ((struct candidate *)candidates->pdata[count - 1])->proved)
        found = g_ptr_array_steal_index(candidates, count - 1);
    for (guint i = 0; !found && i < count && options->confirms < DEPTH_LIMIT; i++) {
        struct candidate *candidate = candidates->pdata[i];
        if (options->confirms == 0 || candidate->is_firm)
            found = try_run(run, runner, options, candidate,
                            (struct run_options){.locking = LOCKING_AS_TOLD});
    }
    if (!found && run->result.end == WORLD_FINISHED)
        found = try_other_waits(run, runner, options);
    run->has_doubts &= !found;
    return found;
}
