/* The explorer against a search that tries every answer to every choice, on random programs.
 * `exploration FIRST_SEED COUNT` checks other programs than the usual ones. */
#include "checker/explore/explorer.h"
#include "checker/explore/walk.h"
#include "core/world/operation.h"
#include "tests/unit/toy/toy.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_PROGRAMS = 250, BRUTE_RUN_LIMIT = 3000, CLAIM_TURNS = 6 };

static uint32_t first_seed = 1;
static int program_count = USUAL_PROGRAMS;

struct verdict {
    GHashTable *outcomes;
    bool faulty, reused;
    int runs, finished_runs, strays;
};

static void add_run(struct verdict *verdict, const struct trial *trial)
{
    verdict->runs++;
    if (trial->end == WORLD_UNSATISFIED)
        return;
    verdict->faulty |= findings_reach(trial->findings, SEVERITY_ERROR);
    if (trial->end != WORLD_FINISHED)
        return;
    verdict->finished_runs++;
    g_hash_table_add(verdict->outcomes, GSIZE_TO_POINTER(transcript_digest(&trial->transcript)));
}

/* An odometer: each digit is the answer to one choice, in the order in which they come. */
struct brute {
    struct chooser chooser;
    const struct toy *toy;
    struct digit {
        int value, last;
    } digits[256];
    int length, position;
};

static struct digit range_of(const struct brute *brute, const struct choice *choice)
{
    const struct operation *operation = choice->operation;
    const struct wait *wait = &choice->thread->wait;
    switch (choice->kind) {
    case CHOICE_MATCH:
        return (struct digit){operation->poll ? CHOICE_NONE : 0, brute->toy->ranks - 1};
    case CHOICE_ANY:
        return (struct digit){wait->poll ? CHOICE_NONE : 0, (int)wait->operation_count - 1};
    case CHOICE_WITHHOLD:
        return (struct digit){
            0, !!(toy_instruction_at(brute->toy, choice)->flags & TOY_CANCELLED_LATER)};
    case CHOICE_TURN:
        return (struct digit){0, CLAIM_TURNS - 1};
    default:
        return (struct digit){0, 1};
    }
}

static int choose_in_turn(struct chooser *chooser, const struct choice *choice)
{
    struct brute *brute = CONTAINER_OF(chooser, struct brute, chooser);
    if (brute->position == brute->length)
        brute->digits[brute->length++] = range_of(brute, choice);
    return brute->digits[brute->position++].value;
}

/* False if the program has too many behaviours. */
static bool search_by_force(const struct toy *toy, struct verdict *verdict)
{
    struct toy_stage stage = toy_stage(toy, true);
    struct brute brute = {{.kinds = ~0U, .choose = choose_in_turn}, toy};
    do {
        brute.position = 0;
        struct trial *trial = trial_run(
            &stage.stage, &(struct script){.chooser = &brute.chooser, .skips_search = true});
        add_run(verdict, trial);
        trial_free(trial);
        while (brute.length > 0 &&
               brute.digits[brute.length - 1].value++ == brute.digits[brute.length - 1].last)
            brute.length--;
    } while (brute.length > 0 && verdict->runs < BRUTE_RUN_LIMIT);
    return brute.length == 0;
}

/* A deadlock that the buffering search reports must happen under the schedule that it gives. */
static bool is_borne_out(struct stage *stage, const struct trial *trial)
{
    struct trial *replay =
        trial_run(stage, &(struct script){.answers = trial->deadlock, .skips_search = true});
    bool deadlocked = replay->end == WORLD_DEADLOCKED && follower_lost_at(&replay->follower) < 0;
    for (guint i = 0; !deadlocked && i < trial->deadlock->len; i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        answer_format(answers_at(trial->deadlock, i), line);
        printf("%s%s\n", line->str, (int)i == follower_lost_at(&replay->follower) ? " (lost)" : "");
    }
    trial_free(replay);
    return deadlocked;
}

static void explore_below(struct walk *walk, struct verdict *verdict)
{
    const struct visit *visit = walk_here(walk);
    guint depth = walk->visits->len - 1;
    verdict->strays += visit->kind == VISIT_STRAYED;
    if (visit->kind == VISIT_MADE && !visit->is_spot_check)
        add_run(verdict, visit->trial);
    if (visit->kind == VISIT_MADE && visit->trial->deadlock)
        verdict->strays += !is_borne_out(walk->stage, visit->trial);
    for (uint64_t child = 0; child < visit_children(visit); child++) {
        walk_descend(walk, child);
        explore_below(walk, verdict);
        walk_return(walk, depth);
    }
}

static void search_by_explorer(const struct toy *toy, struct verdict *verdict)
{
    struct toy_stage stage = toy_stage(toy, false);
    /* A toy claim goes round the log, as a real one is a reason not to stand in. */
    stage.troupe = toy->codes_used >> TOY_CLAIM & 1 ? NULL : troupe_new(toy->ranks);
    struct walk walk;
    walk_init(&walk, &stage.stage, (struct walk_options){.refusals = 2});
    explore_below(&walk, verdict);
    walk_clear(&walk);
    g_clear_pointer(&stage.troupe, troupe_free);
    verdict->reused = stage.turns_stood_in > 0;
}

static bool is_subset(GHashTable *part, GHashTable *whole)
{
    GHashTableIter iterator;
    void *outcome;
    g_hash_table_iter_init(&iterator, part);
    while (g_hash_table_iter_next(&iterator, &outcome, NULL))
        if (!g_hash_table_contains(whole, outcome))
            return false;
    return true;
}

static const char *difference(const struct toy *toy, const struct verdict *found,
                              const struct verdict *truth)
{
    /* The ranks cannot see every difference between the runs of these. */
    const unsigned blurring = 1 << TOY_CANCEL | 1 << TOY_STARTALL | 1 << TOY_CLAIM;
    if (found->strays > 0)
        return "a schedule could not be followed";
    if (!is_subset(truth->outcomes, found->outcomes))
        return "an outcome was missed";
    if (!is_subset(found->outcomes, truth->outcomes))
        return "an outcome is impossible";
    if (found->faulty != truth->faulty)
        return found->faulty ? "a false alarm" : "a fault was missed";
    if (!(toy->codes_used & blurring) &&
        found->finished_runs != (int)g_hash_table_size(found->outcomes))
        return "a behaviour was run twice";
    return NULL;
}

static void explorer_agrees_with_brute_force(void **state)
{
    int checked = 0, differences = 0, faulty = 0, racy = 0, reused = 0;
    uint32_t seed = first_seed;
    for (; checked < program_count; seed++) {
        struct toy toy = toy_generate(seed);
        g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) explored = g_hash_table_new(NULL, NULL);
        struct verdict truth = {all};
        struct verdict found = {explored};
        if (!search_by_force(&toy, &truth))
            continue;
        search_by_explorer(&toy, &found);
        checked++;
        reused += found.reused;
        faulty += truth.faulty;
        racy += g_hash_table_size(all) > 1;
        const char *what = difference(&toy, &found, &truth);
        if (what) {
            differences++;
            printf("seed %u: %s (%u of %u outcomes, in %d runs)\n", seed, what,
                   g_hash_table_size(explored), g_hash_table_size(all), found.runs);
            toy_print(&toy);
        }
    }
    printf("%d programs (%d faulty, %d with several outcomes, %d with reuse); %u more were too "
           "large\n",
           checked, faulty, racy, reused, seed - first_seed - (uint32_t)checked);
    assert_int_equal(differences, 0);
    assert_true(checked < USUAL_PROGRAMS || (faulty > checked / 8 && faulty < checked * 7 / 8));
    assert_true(checked < USUAL_PROGRAMS || (racy > checked / 5 && reused > checked / 10));
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
        program_count = (int)strtol(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(explorer_agrees_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
