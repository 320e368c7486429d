#include "checker/schedule/schedule_chooser.h"

#include <mpi.h>

/* The index of the answer to a choice, or -1. */
static int look_up(const struct schedule_chooser *schedule_chooser, const struct choice *choice)
{
    struct answer key = answer_of(choice);
    const struct answer *found = answers_find(schedule_chooser->sorted, &key);
    return found ? (int)found->index : -1;
}

/* Of a wait or test for some, a record names the first request and those that were complete. */
static bool was_passed_over(const struct schedule_chooser *schedule_chooser,
                            const struct choice *choice)
{
    if (choice->kind != CHOICE_READY || choice->part == 0)
        return false;
    struct answer key = answer_of(choice);
    key.part = 0;
    const struct answer *first = answers_find(schedule_chooser->sorted, &key);
    return first && first->recorded;
}

/* A real rank polls millions of times while it waits, and here each try costs a turn. */
static void skip_further_tries(struct world *world, const struct choice *choice,
                               const struct answer *answer)
{
    const struct wait *wait = &choice->thread->wait;
    /* The other requests of a test for some have answers of their own. */
    if (!answer_is_refusal(answer) || (choice->kind != CHOICE_MATCH && wait->mode == WAIT_SOME))
        return;
    polling_skip(world, choice->thread, answer->last_attempt - choice->name.attempt);
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct schedule_chooser *schedule_chooser =
        CONTAINER_OF(chooser, struct schedule_chooser, chooser);
    /* Putting a choice off changes the timing, which a replay has to keep. */
    int index = choice->answer == CHOICE_LATER ? -1 : look_up(schedule_chooser, choice);
    if (index < 0)
        return was_passed_over(schedule_chooser, choice) ? false : choice->answer;

    const struct answer *answer = answers_at(schedule_chooser->answers, (guint)index);
    /* A real rank has counted every poll, so this one must not refuse any by itself (poll.h). */
    if (answer->recorded)
        world_progress(chooser->world, 0);
    if (schedule_chooser->skips_polls)
        skip_further_tries(chooser->world, choice, answer);
    int value = answer->value;
    struct followed *followed = schedule_chooser->latest = &schedule_chooser->followed[index];
    if (followed->fate != FATE_OVERRULING)
        *followed = (struct followed){value == choice->answer ? FATE_DEFAULT : FATE_OVERRULING,
                                      choice->site};
    return value;
}

static bool blame(struct schedule_chooser *schedule_chooser, struct choice choice,
                  enum choice_kind kind)
{
    choice.kind = kind;
    int index = look_up(schedule_chooser, &choice);
    if (index >= 0)
        schedule_chooser->followed[index].fate = FATE_UNMET;
    return index >= 0;
}

static bool blame_for(struct schedule_chooser *schedule_chooser, const struct operation *operation)
{
    struct choice choice = operation_choice(operation, CHOICE_MATCH);
    if (operation->withheld)
        return blame(schedule_chooser, choice, CHOICE_WITHHOLD);
    if (operation->done)
        return false;
    if (operation->pinned != MPI_ANY_SOURCE && blame(schedule_chooser, choice, CHOICE_MATCH))
        return true;
    if (blame(schedule_chooser, choice, CHOICE_CANCEL) ||
        blame(schedule_chooser, choice, CHOICE_TURN))
        return true;
    if (!operation->waiter || !operation->wanted)
        return false;

    const struct wait *wait = &operation->waiter->wait;
    choice = (struct choice){.thread = operation->waiter, .name = wait->name};
    while (wait->mode == WAIT_SOME && wait->operations[choice.part] != operation)
        choice.part++;
    return blame(schedule_chooser, choice, CHOICE_ANY) ||
           blame(schedule_chooser, choice, CHOICE_READY);
}

static void run_ended(struct chooser *chooser)
{
    struct schedule_chooser *schedule_chooser =
        CONTAINER_OF(chooser, struct schedule_chooser, chooser);
    const struct world *world = chooser->world;
    if (world->end != WORLD_UNSATISFIED)
        return;
    /* The world stops at once for an answer that makes no sense, with other things still to do. */
    bool blamed = false;
    for (const struct operation *operation = world->operations;
         operation && world_next_time(world) == VTIME_NEVER; operation = operation->next)
        blamed |= blame_for(schedule_chooser, operation);
    if (!blamed && schedule_chooser->latest && schedule_chooser->latest->fate == FATE_OVERRULING)
        schedule_chooser->latest->fate = FATE_UNMET;
}

void schedule_chooser_init(struct schedule_chooser *schedule_chooser, const GArray *answers)
{
    *schedule_chooser = (struct schedule_chooser){
        .chooser = {.choose = choose, .run_ended = run_ended},
        .answers = answers,
        .followed = g_new0(struct followed, answers->len),
        .sorted = answers_sorted(answers),
    };
    for (guint i = 0; i < answers->len; i++)
        schedule_chooser->chooser.kinds |= 1U << answers_at(answers, i)->kind;
}

void schedule_chooser_clear(struct schedule_chooser *schedule_chooser)
{
    g_free(schedule_chooser->followed);
    g_array_unref(schedule_chooser->sorted);
}

/* A recorder cannot tell that a collective had to wait anyway, or that a cancel came too late. */
static bool may_go_unasked(const struct answer *answer)
{
    return answer->recorded && (answer->kind == CHOICE_SYNC || answer->kind == CHOICE_CANCEL);
}

static int first_with(const struct schedule_chooser *schedule_chooser, enum fate fate)
{
    for (guint i = 0; i < schedule_chooser->answers->len; i++)
        if (schedule_chooser->followed[i].fate == fate &&
            !(fate == FATE_UNASKED && may_go_unasked(answers_at(schedule_chooser->answers, i))))
            return (int)i;
    return -1;
}

int schedule_chooser_lost_at(const struct schedule_chooser *schedule_chooser)
{
    int unmet = first_with(schedule_chooser, FATE_UNMET);
    return unmet >= 0 ? unmet : first_with(schedule_chooser, FATE_UNASKED);
}
