#include "checker/schedule/random_chooser.h"

#include "core/common/hash.h"
#include <string.h>

/* One throw in so many has the unusual result. */
enum { ODDS_OF_PROMPT_CHOICE = 4, ODDS_OF_UNBUFFERED = 4, ODDS_OF_SYNCHRONISED = 4 };

static uint64_t throw_for(const struct random_chooser *random_chooser, const struct choice *choice)
{
    const uint64_t name[] = {
        (uint64_t)choice->thread->process->id,
        (uint64_t)choice->thread->index,
        choice->name.nth,
        choice->name.attempt,
        choice->kind,
        choice->part,
        choice->last_call,
    };
    uint64_t call = XXH64(choice->name.call, strlen(choice->name.call), random_chooser->seed);
    return XXH64(name, sizeof name, call);
}

static int pick(const struct choice *choice, uint64_t throw)
{
    return choice->options[hash_mix(throw, 0) % (uint64_t)choice->option_count];
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    /* A stored schedule that has a seed need not name these choices. */
    if ((choice->kind == CHOICE_ANY || choice->kind == CHOICE_READY) &&
        choice->thread->wait.has_locals)
        return choice->answer;
    uint64_t throw = throw_for(CONTAINER_OF(chooser, struct random_chooser, chooser), choice);
    bool later = !choice->last_call && throw % ODDS_OF_PROMPT_CHOICE != 0;
    switch (choice->kind) {
    case CHOICE_MATCH:
    case CHOICE_ANY:
        return later ? CHOICE_LATER : pick(choice, throw);
    case CHOICE_TURN:
        return !choice->last_call && throw % 2 ? CHOICE_LATER : choice->answer;
    case CHOICE_BUFFER:
        return choice->answer && throw % ODDS_OF_UNBUFFERED != 0;
    case CHOICE_SYNC:
        return choice->answer || throw % ODDS_OF_SYNCHRONISED == 0;
    default:
        return pick(choice, throw);
    }
}

struct random_chooser random_chooser_make(uint64_t seed)
{
    /* Whether a cancel may lose, or be waited for, depends on what the program does later.
     * Early locks, clocks, tasks and further turns get runs of their own where they matter. */
    unsigned kinds = ~(1U << CHOICE_CANCEL | 1U << CHOICE_WITHHOLD | 1U << CHOICE_EARLY |
                       1U << CHOICE_CLOCK | 1U << CHOICE_TASK | 1U << CHOICE_FURTHER);
    return (struct random_chooser){{.kinds = kinds, .choose = choose}, seed};
}
