/* choice.c: putting a choice to the chain of choosers. */
#include "core/world/engine/operation.h"

int world_choose(struct world *world, struct choice *choice)
{
    const unsigned races = 1U << CHOICE_MATCH | 1U << CHOICE_ANY | 1U << CHOICE_READY |
                           1U << CHOICE_CANCEL | 1U << CHOICE_TURN;
    world->has_branched |= races >> choice->kind & 1;
    int by_default = choice->answer;
    choice->last_call = world->last_call;
    for (int i = 0; world->setup.choosers[i]; i++) {
        struct chooser *chooser = world->setup.choosers[i];
        if (chooser->kinds >> choice->kind & 1)
            choice->answer = chooser->choose(chooser, choice);
    }
    if (choice->answer == CHOICE_LATER && choice->last_call)
        choice->answer = by_default;
    if (choice->answer == CHOICE_LATER)
        return CHOICE_LATER;

    /* A poll that is made to fail is no sign that the program is stuck. */
    if (choice->answer != by_default)
        world_progress(world, world->now);
    WORLD_TELL_CHOOSERS(world, chose, choice);
    WORLD_NOTIFY(world, chose, choice, by_default);
    return choice->answer;
}

struct choice operation_choice(const struct operation *operation, enum choice_kind kind)
{
    return (struct choice){.kind = kind,
                           .thread = operation->thread,
                           .name = operation->name,
                           .count = operation->count,
                           .site = operation->site,
                           .operation = operation};
}

bool world_decide(struct world *world, enum choice_kind kind, const struct operation *operation,
                  bool by_default)
{
    if (!world_wants(world, kind))
        return by_default;
    static const int both[] = {0, 1};
    struct choice choice = operation_choice(operation, kind);
    choice.options = both;
    choice.option_count = COUNT_OF(both);
    choice.answer = by_default;
    return world_choose(world, &choice) == 1;
}

bool world_lists_options(const struct world *world, enum choice_kind kind)
{
    enum { OBSERVED_OPTIONS = 16 };
    return (world->chosen_kinds >> kind & 1) ||
           (world_wants(world, kind) && world->options->len < OBSERVED_OPTIONS - 1);
}

static int compare_ints(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

int world_choose_listed(struct world *world, struct choice *choice, bool may_find_nothing)
{
    if (!world_wants(world, choice->kind))
        return choice->answer;
    g_array_sort(world->options, compare_ints);
    int nothing = CHOICE_NONE;
    if (may_find_nothing)
        g_array_append_val(world->options, nothing);
    choice->options = (const int *)(void *)world->options->data;
    choice->option_count = (int)world->options->len;
    return world_choose(world, choice);
}
