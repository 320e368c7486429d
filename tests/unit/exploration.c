/* The explorer against all that the standard allows, on random programs.
 *   exploration FIRST_SEED COUNT [FEATURE...]   checks other programs, without those features
 *   exploration SEED                            prints one, as C */
#include "checker/explore/tree/walk.h"
#include "checker/findings/gaps.h"
#include "core/common/hash.h"
#include "tests/unit/reference/player.h"
#include "tests/unit/reference/standard.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_PROGRAMS = 400, OUTCOME_LIMIT = 200, RUN_LIMIT = 5000, PRINTED_PROGRAMS = 3 };

static const char *const FREEDOM_NAMES[FREEDOMS] = {
    [FREEDOM_LATE_LOCK] = "a lock that is taken after MPI_Win_lock",
    [FREEDOM_LATE_START] = "an MPI_Win_start or MPI_Win_complete that does not wait",
    [FREEDOM_LATE_ACCESS] = "an access that is held back until its flush",
    [FREEDOM_CANCEL_PROBED] = "a cancel of a message that was probed",
    [FREEDOM_SLOW_LOCAL] = "a failed test of a request that needs no partner",
};

/* docs/reference/proofs.md names these. The explorer need not find what only they bring about, but
 * for all but the second set it must then report a gap or a fault. */
static const unsigned UNEXPLORED = (1 << FREEDOMS) - 1;
static const unsigned UNNOTICED = 1 << FREEDOM_SLOW_LOCAL | 1 << FREEDOM_LATE_ACCESS;

static uint32_t first_seed = 1;
static int program_count = USUAL_PROGRAMS;
static unsigned allowed = ~0U;

struct exploration {
    struct behaviours found;
    const char *mishap; /* or NULL */
    int runs, finished_runs;
    unsigned wishes;
    bool reused, has_gap, has_merged;
};

/* A hidden deadlock must happen under the schedule that comes with it. */
static bool is_borne_out(struct runner *runner, const struct run *run)
{
    struct run *replay =
        runner_run(runner, &(struct run_options){.answers = run->deadlock, .skips_search = true});
    bool deadlocked = replay->result.end == WORLD_DEADLOCKED &&
                      schedule_chooser_lost_at(&replay->schedule_chooser) < 0;
    run_free(replay);
    return deadlocked;
}

static void add_findings(struct exploration *exploration, const struct findings *findings)
{
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
    for (guint i = 0; i < diagnostics->len; i++) {
        enum rule_id rule = ((const struct diagnostic *)diagnostics->pdata[i])->rule;
        if (rule == RULE_ID_MESSAGE_NEVER_RECEIVED)
            exploration->found.loses_message = true;
        else if (rule == RULE_ID_READY_SEND_TOO_EARLY)
            exploration->found.sends_early = true;
        else if (rule == RULE_ID_DEADLOCK || run_hid(rule))
            exploration->found.hangs = true;
        else if (rules[rule].severity == SEVERITY_ERROR)
            exploration->mishap = rules[rule].name;
    }
}

static void add_run(struct exploration *exploration, struct player *player,
                    const struct visit *visit)
{
    const struct run *run = visit->run;
    if (run->result.end == WORLD_FINISHED && !visit->is_spot_check) {
        exploration->finished_runs++;
        behaviours_add(&exploration->found, &player->outcome);
    }
    if (run->result.end == WORLD_GAVE_UP || run->result.end == WORLD_FAILED)
        exploration->mishap = "a run was given up";
    g_autoptr(GArray) gaps = gaps_new();
    findings_list_gaps(run->findings, gaps);
    exploration->has_gap |= gaps->len > 0;
    if (findings_reach(run->findings, SEVERITY_ERROR))
        add_findings(exploration, run->findings);
    if (run->deadlock && !is_borne_out(&player->runner, run))
        exploration->mishap = "the schedule of a hidden deadlock does not hang";
}

static void explore_below(struct walk *walk, struct exploration *exploration)
{
    const struct visit *visit = walk_here(walk);
    guint depth = walk->visits->len - 1;
    exploration->runs++;
    exploration->wishes |= visit->wishes;
    if (visit->kind == VISIT_STRAYED)
        exploration->mishap = "a schedule could not be followed";
    if (visit->kind == VISIT_MADE)
        add_run(exploration, CONTAINER_OF(walk->runner, struct player, runner), visit);
    for (uint64_t child = 0;
         child < visit_children(visit) && exploration->runs < RUN_LIMIT && !exploration->wishes;
         child++) {
        walk_descend(walk, child);
        explore_below(walk, exploration);
        walk_return(walk, depth);
    }
}

static void explore_program(const struct toy *toy, unsigned modes, struct exploration *exploration)
{
    *exploration = (struct exploration){0};
    behaviours_init(&exploration->found);
    struct player player;
    player_init(&player, toy);
    struct walk walk;
    walk_init(&walk, &player.runner, (struct walk_options){.refusals = 2, .modes = modes});
    explore_below(&walk, exploration);
    exploration->has_merged = seen_has_merged(walk.seen);
    walk_clear(&walk);
    exploration->reused = player.reused_turns > 0;
    player_clear(&player);
    if (exploration->wishes) {
        behaviours_clear(&exploration->found);
        explore_program(toy, modes | exploration->wishes, exploration);
    }
}

static bool is_correct(const struct behaviours *behaviours)
{
    return !behaviours->hangs && !behaviours->loses_message && !behaviours->sends_early;
}

/* What `part` has and `whole` lacks, in words that the caller frees; or NULL. */
static char *excess(const struct toy *toy, const struct behaviours *part,
                    const struct behaviours *whole)
{
    /* One that is never matched is reported as that. */
    if (part->sends_early && is_correct(whole))
        return g_strdup("a ready send that comes too early");
    if (part->loses_message && !whole->loses_message)
        return g_strdup("a message that is never received");
    /* A send that nobody receives would hang without a buffer, and is reported only once. */
    if (part->hangs && !whole->hangs && !whole->loses_message)
        return g_strdup(part->hangs_openly ? "a deadlock" : "a hidden deadlock");
    GHashTableIter iterator;
    const struct outcome *outcome;
    g_hash_table_iter_init(&iterator, part->outcomes);
    while (g_hash_table_iter_next(&iterator, (void **)&outcome, NULL)) {
        if (g_hash_table_contains(whole->outcomes, outcome))
            continue;
        GString *text = g_string_new("an outcome:");
        for (int id = 0; id < toy->call_count; id++)
            if (call_has_result(&toy->calls[id]))
                g_string_append_printf(text, " x[%d]=%d", id, outcome->results[id]);
        return g_string_free(text, false);
    }
    return NULL;
}

/* What the explorer misses of a library that does without those freedoms. */
static char *missed(const struct toy *toy, unsigned left_out, const struct behaviours *found)
{
    struct behaviours fewer;
    behaviours_init(&fewer);
    standard_search(toy, left_out, &fewer);
    char *what = excess(toy, &fewer, found);
    behaviours_clear(&fewer);
    return what;
}

struct tally {
    int checked, too_big, too_long, differences;
    int clean, hidden, racy, reused, runs, gaps, needless_gaps, merged, merged_runs;
    int features[FEATURES], freedoms[FREEDOMS];
};

/* A probe of a cancelled send, or a ready send beside a window, may have only a gap to show. */
static bool is_exempt(const struct toy *toy, const struct exploration *exploration)
{
    const unsigned both = 1 << FEATURE_PROBES | 1 << FEATURE_CANCELS;
    return exploration->has_gap && ((toy->features & both) == both ||
                                    (toy->features >> FEATURE_READY & 1 && toy_has_windows(toy)));
}

static char *difference(const struct toy *toy, const struct behaviours *truth,
                        const struct exploration *exploration, struct tally *tally)
{
    /* The ranks cannot see every difference between the runs of these. */
    const unsigned blurring = 1 << FEATURE_CANCELS | 1 << FEATURE_STARTALL;
    const struct behaviours *found = &exploration->found;
    if (exploration->mishap)
        return g_strdup(exploration->mishap);
    if (found->sends_early && !truth->sends_early)
        return g_strdup("the standard rules out a ready send that comes too early");
    g_autofree char *impossible = excess(toy, found, truth);
    if (impossible)
        return g_strconcat("the standard rules out ", impossible, NULL);
    g_autofree char *any = excess(toy, truth, found);
    tally->gaps += exploration->has_gap;
    tally->needless_gaps += exploration->has_gap && !any;
    if (any && !is_exempt(toy, exploration)) {
        unsigned excused = exploration->has_gap || !is_correct(found) ? UNEXPLORED : UNNOTICED;
        g_autofree char *due = missed(toy, excused, found);
        if (due)
            return g_strconcat("the explorer misses ", due, NULL);
        FOR_EACH_BIT (freedom, excused) {
            g_autofree char *what = missed(toy, excused & ~(1U << freedom), found);
            tally->freedoms[freedom] += what != NULL;
        }
    }
    if (!(toy->features & blurring) && !toy_has_windows(toy) &&
        exploration->finished_runs != (int)g_hash_table_size(found->outcomes))
        return g_strdup("a behaviour was run twice");
    return NULL;
}

/* Ranks that forget can show only each result by itself, and those that a rank remembers together.
 */
static GHashTable *list_traces(const struct toy *toy, const struct behaviours *behaviours)
{
    GHashTable *traces = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    const struct outcome *outcome;
    g_hash_table_iter_init(&iterator, behaviours->outcomes);
    while (g_hash_table_iter_next(&iterator, (void **)&outcome, NULL)) {
        uint64_t memories[TOY_RANKS] = {0};
        for (int id = 0; id < toy->call_count; id++) {
            uint64_t result = hash_mix((uint64_t)id, outcome->results[id]);
            g_hash_table_add(traces, GSIZE_TO_POINTER(result));
            memories[toy->calls[id].rank] += player_remembers(id) ? result : 0;
        }
        for (int rank = 0; rank < toy->ranks; rank++)
            g_hash_table_add(traces, GSIZE_TO_POINTER(memories[rank]));
    }
    return traces;
}

static const char *loss(const struct toy *toy, const struct exploration *whole,
                        const struct exploration *reduced)
{
    const struct behaviours *all = &whole->found, *found = &reduced->found;
    if (reduced->mishap)
        return reduced->mishap;
    if (all->hangs > found->hangs || all->loses_message > found->loses_message ||
        all->sends_early > found->sends_early)
        return "merging misses a fault";
    g_autoptr(GHashTable) due = list_traces(toy, all);
    g_autoptr(GHashTable) traces = list_traces(toy, found);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, due);
    for (void *trace; g_hash_table_iter_next(&iterator, &trace, NULL);)
        if (!g_hash_table_contains(traces, trace))
            return "merging misses a result";
    /* Where no states were merged, idle rounds and split atomics must leave every outcome. */
    return !reduced->has_merged &&
                   g_hash_table_size(found->outcomes) < g_hash_table_size(all->outcomes)
               ? "a smaller tree misses an outcome"
               : NULL;
}

static char *reduced_difference(const struct toy *toy, const struct behaviours *truth,
                                const struct exploration *whole, struct tally *tally)
{
    struct exploration reduced;
    explore_program(toy, TREE_MERGES | TREE_CLOSES_LOOPS | TREE_IGNORES_OUTPUT, &reduced);
    tally->merged += reduced.has_merged;
    tally->merged_runs += reduced.runs;
    char *what = excess(toy, &reduced.found, truth);
    if (!what && reduced.runs < RUN_LIMIT)
        what = g_strdup(loss(toy, whole, &reduced));
    behaviours_clear(&reduced.found);
    return what;
}

static void check_program(uint32_t seed, const struct toy *toy, const struct behaviours *truth,
                          struct tally *tally)
{
    struct exploration exploration;
    explore_program(toy, TREE_NEVER_HASHES, &exploration);
    if (exploration.runs >= RUN_LIMIT && !exploration.mishap) {
        tally->too_long++;
        behaviours_clear(&exploration.found);
        return;
    }
    tally->checked++;
    tally->clean += is_correct(truth);
    tally->hidden += truth->hangs && !truth->hangs_openly;
    tally->racy += g_hash_table_size(truth->outcomes) > 1;
    tally->reused += exploration.reused;
    tally->runs += exploration.runs;
    FOR_EACH_BIT (feature, toy->features)
        tally->features[feature]++;

    g_autofree char *what = difference(toy, truth, &exploration, tally);
    if (!what && exploration.runs > 1)
        what = reduced_difference(toy, truth, &exploration, tally);
    if (what) {
        printf("seed %u, with %d calls (", seed, toy->call_count);
        FOR_EACH_BIT (feature, toy->features)
            printf(" %s", feature_names[feature]);
        printf(" ): %s\n", what);
        if (tally->differences++ < PRINTED_PROGRAMS)
            toy_print(toy);
    }
    behaviours_clear(&exploration.found);
}

static void print_tally(const struct tally *tally)
{
    printf("%d differences in %d programs and %d runs\n"
           "%6d more were too big for the search, and %d for the explorer\n"
           "%6d are correct\n%6d have only a hidden deadlock\n%6d have several outcomes\n"
           "%6d had ranks reused\n",
           tally->differences, tally->checked, tally->runs, tally->too_big, tally->too_long,
           tally->clean, tally->hidden, tally->racy, tally->reused);
    printf("%6d had states merged; with that, all took %d runs\n", tally->merged,
           tally->merged_runs);
    printf("%6d have a gap, of which %d hides nothing\n", tally->gaps, tally->needless_gaps);
    for (int feature = 0; feature < FEATURES; feature++)
        printf("%6d use %s\n", tally->features[feature], feature_names[feature]);
    FOR_EACH_BIT (freedom, UNEXPLORED)
        printf("%6d can do more with what is not explored: %s\n", tally->freedoms[freedom],
               FREEDOM_NAMES[freedom]);
}

static void explorer_agrees_with_the_standard(void **state)
{
    struct tally tally = {0};
    for (uint32_t seed = first_seed; tally.checked < program_count; seed++) {
        struct toy toy;
        toy_generate(&toy, seed, allowed);
        struct behaviours truth;
        behaviours_init(&truth);
        if (standard_search(&toy, 0, &truth) && g_hash_table_size(truth.outcomes) <= OUTCOME_LIMIT)
            check_program(seed, &toy, &truth, &tally);
        else
            tally.too_big++;
        behaviours_clear(&truth);
    }
    print_tally(&tally);
    assert_int_equal(tally.differences, 0);
    if (program_count != USUAL_PROGRAMS)
        return;
    assert_true(tally.clean > tally.checked / 4 && tally.hidden > tally.checked / 20);
    assert_true(tally.racy > tally.checked / 5 && tally.reused > 0 && tally.merged > 0);
    assert_true(tally.too_big + tally.too_long < tally.checked / 10);
    FOR_EACH_BIT (feature, allowed & ((1U << FEATURES) - 1))
        assert_true(tally.features[feature] > 0);
}

/* The header has what tests/commands/random-programs.lua expects of the real library. */
static void print_program(uint32_t seed)
{
    struct toy toy;
    toy_generate(&toy, seed, allowed);
    const unsigned left_out[] = {UNEXPLORED, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++) {
        struct behaviours truth;
        behaviours_init(&truth);
        if (standard_search(&toy, left_out[i], &truth))
            printf("/* %s: %s, with %u outcomes */\n", left_out[i] ? "At least" : "At most",
                   is_correct(&truth) ? "correct" : "faulty", g_hash_table_size(truth.outcomes));
        behaviours_clear(&truth);
    }
    toy_print(&toy);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
    if (argc > 2)
        program_count = (int)strtol(argv[2], NULL, 10);
    for (int feature = 0; argc > 3 && feature < FEATURES; feature++)
        if (g_strv_contains((const char *const *)argv + 3, feature_names[feature]))
            allowed &= ~(1U << feature);
    if (program_count == 0 || argc == 2) {
        print_program(first_seed);
        return 0;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct CMUnitTest tests[] = {cmocka_unit_test(explorer_agrees_with_the_standard)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
