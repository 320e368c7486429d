#include "checker/explore/clocks.h"

#include "checker/schedule/timed_lines.h"
#include "core/common/hash.h"
#include "core/system/interruption.h"

/* Ranks that leave a loop together still agree, so a few are also tried alone. */
enum { RANKS_TRIED_ALONE = 4, OPERATIONS_AT_LEAST = 20000, OPERATIONS_FACTOR = 4 };

/* A message may well take that long, so a shorter time limit is a fault. */
#define LONG_POLLING (VTIME_SECOND / 2)

struct polls {
    GHashTable *first_failures; /* their times */
    bool one_is_long;
};

struct fast_clocks {
    struct chooser chooser;
    int first, stride; /* of the processes that have them */
    int gain_ms;
    uint64_t operations_left;
    struct polls *polls; /* or NULL */
};

static int choose(struct chooser *chooser, const struct choice *choice)
{
    const struct fast_clocks *fast = CONTAINER_OF(chooser, struct fast_clocks, chooser);
    return choice->thread->process->id % fast->stride == fast->first ? fast->gain_ms : 0;
}

/* A rank may wait in a loop for another's clock to catch up. */
static void started(struct chooser *chooser, struct operation *operation)
{
    if (--CONTAINER_OF(chooser, struct fast_clocks, chooser)->operations_left == 0)
        world_stop(chooser->world, WORLD_GAVE_UP, "it went on far longer than the first");
}

static void chose(struct chooser *chooser, const struct choice *choice)
{
    struct polls *polls = CONTAINER_OF(chooser, struct fast_clocks, chooser)->polls;
    struct answer answer = answer_of(choice);
    if (!answer_is_refusal(&answer))
        return;
    void *poll = GSIZE_TO_POINTER(hash_mix(
        hash_mix((uintptr_t)choice->thread, (uintptr_t)answer.name.call), answer.name.nth));
    void *since;
    if (!g_hash_table_lookup_extended(polls->first_failures, poll, NULL, &since))
        g_hash_table_insert(polls->first_failures, poll, GSIZE_TO_POINTER(choice->thread->clock));
    else if (choice->thread->clock - (vtime)GPOINTER_TO_SIZE(since) >= LONG_POLLING)
        polls->one_is_long = true;
}

struct trial {
    struct runner *runner;
    const struct run *first;
    const GArray *start;
    struct polls *polls; /* or NULL */
};

static struct run *run_with(const struct trial *trial, int first, int stride, int gain_ms)
{
    struct fast_clocks fast = {
        {1U << CHOICE_CLOCK, choose, .started = started, .chose = trial->polls ? chose : NULL},
        first,
        stride,
        gain_ms,
        OPERATIONS_AT_LEAST + OPERATIONS_FACTOR * trial->first->result.operations,
        trial->polls};
    return runner_run(trial->runner,
                      &(struct run_options){.answers = trial->start,
                                            .chooser = &fast.chooser,
                                            .deadline_us = interruption_deadline_us(),
                                            .keeps = KEEP_BY_RANK,
                                            .skips_search = true});
}

/* A program that gives up when time runs out has done as it meant to. */
static bool shows_disagreement(const struct run *run)
{
    return findings_reach(run->findings, SEVERITY_ERROR) &&
           !findings_have_class(run->findings, "crash") &&
           (findings_have_class(run->findings, "deadlock") ||
            findings_have_class(run->findings, "collective"));
}

static bool does_the_same(const struct run *a, const struct run *b)
{
    return a->result.end == b->result.end && a->transcript.calls == b->transcript.calls &&
           findings_reach(a->findings, SEVERITY_ERROR) ==
               findings_reach(b->findings, SEVERITY_ERROR);
}

/* The least gain is the most telling. */
static struct run *seek_disagreement(const struct trial *trial, int first, int stride)
{
    static const int gains_ms[] = {CLOCK_GAIN_LEAST_MS, 1000, CLOCK_GAIN_MOST_MS};
    struct run *found = NULL;
    for (size_t i = COUNT_OF(gains_ms); i-- > 0 && !interruption_is_due();) {
        struct run *run = run_with(trial, first, stride, gains_ms[i]);
        if (!shows_disagreement(run)) {
            run_free(run);
            break;
        }
        run_free(found);
        found = run;
    }
    return found;
}

struct run *clocks_vary(struct runner *runner, struct run *first, const GArray *start)
{
    if (!first->result.read_clock || first->result.end != WORLD_FINISHED ||
        findings_reach(first->findings, SEVERITY_ERROR))
        return NULL;
    struct trial trial = {runner, first, start};
    struct run *agreeing = run_with(&trial, 0, 1, 0), *found = NULL;
    struct timed_lines *timed = timed_lines_new();
    int ranks = runner->report->ranks;
    bool matters = false;
    for (int parity = 0; parity < MIN(ranks, 2) && !found && !interruption_is_due(); parity++) {
        struct run *run = run_with(&trial, parity, 2, CLOCK_GAIN_MOST_MS);
        matters |= !does_the_same(agreeing, run);
        if (shows_disagreement(run))
            found = seek_disagreement(&trial, parity, 2);
        else if (does_the_same(agreeing, run))
            transcript_find_timed_lines(&agreeing->transcript, &run->transcript, timed);
        run_free(run);
    }
    for (int rank = 0; matters && ranks > 2 && rank < MIN(ranks, RANKS_TRIED_ALONE) && !found;
         rank++)
        found = seek_disagreement(&trial, rank, ranks);
    if (matters && !found && !interruption_is_due())
        report_gap(runner->report, "its MPI calls depend on what a clock shows, and only a few of "
                                   "the possible readings were tried");

    if (transcript_adopt_timed_lines(&first->transcript, &agreeing->transcript, timed))
        runner->timed_lines = timed;
    else
        timed_lines_free(timed);
    run_free(agreeing);
    return found;
}

bool clocks_explain_failure(struct runner *runner, const struct run *run)
{
    if (!run->result.read_clock || run->result.virtual_time < LONG_POLLING ||
        !findings_have_class(run->findings, "crash"))
        return false;
    struct polls polls = {g_hash_table_new(NULL, NULL)};
    struct trial trial = {runner, run, run->logger.answers, &polls};
    struct run *usual = run_with(&trial, 0, 1, 0);
    struct run *fast = polls.one_is_long ? run_with(&trial, 0, 1, CLOCK_GAIN_MOST_MS) : NULL;
    bool explains = fast && fast->result.virtual_time != usual->result.virtual_time;
    run_free(fast);
    run_free(usual);
    g_hash_table_unref(polls.first_failures);
    return explains;
}
