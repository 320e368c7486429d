#include "checker/schedule/follower.h"

#include "core/world/operation.h"
#include "core/world/polling.h"

#include <mpi.h>

/* The index of the answer to a choice, or -1. */
static int look_up(const struct follower *follower, const struct choice *choice)
{
    struct answer key = answer_of(choice);
    const struct answer *found = answers_find(follower->sorted, &key);
    return found ? (int)found->index : -1;
}

/* Of a wait or test for some, a record names the first request and those that were complete. */
static bool was_passed_over(const struct follower *follower, const struct choice *choice)
{
    if (choice->kind != CHOICE_READY || choice->part == 0)
        return false;
    struct answer key = answer_of(choice);
    key.part = 0;
    const struct answer *first = answers_find(follower->sorted, &key);
    return first && first->recorded;
}

/* A real rank polls millions of times while it waits, and here each try costs a turn. */
static void skip_further_tries(const struct choice *choice, const struct answer *answer)
{
    const struct wait *wait = &choice->thread->wait;
    /* The other requests of a test for some have answers of their own. */
    if (!answer_is_refusal(answer) || (choice->kind != CHOICE_MATCH && wait->mode == WAIT_SOME))
        return;
    polling_skip(process_thread(choice->thread->process, choice->thread->index),
                 answer->last_attempt - choice->name.attempt);
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct follower *follower = CONTAINER_OF(chooser, struct follower, chooser);
    /* Putting a choice off changes the timing, which a replay has to keep. */
    int index = choice->answer == CHOICE_LATER ? -1 : look_up(follower, choice);
    if (index < 0)
        return was_passed_over(follower, choice) ? false : choice->answer;

    const struct answer *answer = answers_at(follower->answers, (guint)index);
    /* A real rank has counted every poll, so this one must not refuse any by itself (poll.h). */
    if (answer->recorded)
        world_progress(follower->observer.world, 0);
    if (follower->skips_polls)
        skip_further_tries(choice, answer);
    int value = answer->value;
    struct followed *followed = follower->latest = &follower->followed[index];
    if (followed->fate != FATE_OVERRULING)
        *followed = (struct followed){value == choice->answer ? FATE_DEFAULT : FATE_OVERRULING,
                                      choice->site};
    return value;
}

static bool blame(struct follower *follower, struct choice choice, enum choice_kind kind)
{
    choice.kind = kind;
    int index = look_up(follower, &choice);
    if (index >= 0)
        follower->followed[index].fate = FATE_UNMET;
    return index >= 0;
}

static bool blame_for(struct follower *follower, const struct operation *operation)
{
    struct choice choice = operation_choice(operation, CHOICE_MATCH);
    if (operation->withheld)
        return blame(follower, choice, CHOICE_WITHHOLD);
    if (operation->done)
        return false;
    if (operation->pinned != MPI_ANY_SOURCE && blame(follower, choice, CHOICE_MATCH))
        return true;
    if (blame(follower, choice, CHOICE_CANCEL) || blame(follower, choice, CHOICE_TURN))
        return true;
    if (!operation->waiter || !operation->wanted)
        return false;

    const struct wait *wait = &operation->waiter->wait;
    choice = (struct choice){.thread = operation->waiter, .name = wait->name};
    while (wait->mode == WAIT_SOME && wait->operations[choice.part] != operation)
        choice.part++;
    return blame(follower, choice, CHOICE_ANY) || blame(follower, choice, CHOICE_READY);
}

static void run_ended(struct observer *observer)
{
    struct follower *follower = CONTAINER_OF(observer, struct follower, observer);
    const struct world *world = observer->world;
    if (world->end != WORLD_UNSATISFIED)
        return;
    /* The world stops at once for an answer that makes no sense, with other things still to do. */
    bool blamed = false;
    for (const struct operation *operation = world->operations;
         operation && world_next_time(world) == VTIME_NEVER; operation = operation->next)
        blamed |= blame_for(follower, operation);
    if (!blamed && follower->latest && follower->latest->fate == FATE_OVERRULING)
        follower->latest->fate = FATE_UNMET;
}

void follower_init(struct follower *follower, const GArray *answers)
{
    *follower = (struct follower){
        .chooser = {.choose = choose},
        .observer = {.run_ended = run_ended},
        .answers = answers,
        .followed = g_new0(struct followed, answers->len),
        .sorted = answers_sorted(answers),
    };
    for (guint i = 0; i < answers->len; i++)
        follower->chooser.kinds |= 1U << answers_at(answers, i)->kind;
}

void follower_clear(struct follower *follower)
{
    g_free(follower->followed);
    g_array_unref(follower->sorted);
}

/* A recorder cannot tell that a collective had to wait anyway, or that a cancel came too late. */
static bool may_go_unasked(const struct answer *answer)
{
    return answer->recorded && (answer->kind == CHOICE_SYNC || answer->kind == CHOICE_CANCEL);
}

static int first_with(const struct follower *follower, enum fate fate)
{
    for (guint i = 0; i < follower->answers->len; i++)
        if (follower->followed[i].fate == fate &&
            !(fate == FATE_UNASKED && may_go_unasked(answers_at(follower->answers, i))))
            return (int)i;
    return -1;
}

int follower_lost_at(const struct follower *follower)
{
    int unmet = first_with(follower, FATE_UNMET);
    return unmet >= 0 ? unmet : first_with(follower, FATE_UNASKED);
}
