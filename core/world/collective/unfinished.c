#include "core/world/collective/unfinished.h"

#include "core/world/collective/instance.h"

static bool is_waited_in(const struct instance *instance)
{
    for (int i = 0; i < instance->size; i++)
        if (instance->members[i].operation && instance->members[i].operation->waiter)
            return true;
    return false;
}

void unfinished_list(const struct world *world, const struct communicator *communicator,
                     GArray *entered, GArray *absent)
{
    const struct instance *instance = instance_oldest_open(communicator);
    if (!instance || is_waited_in(instance))
        return;
    for (int i = 0; i < communicator->size; i++) {
        if (instance->members[i].instance) {
            struct location location = member_location(world, &instance->members[i]);
            g_array_append_val(entered, location);
        } else {
            g_array_append_val(absent, communicator->processes[i]);
        }
    }
}

bool unfinished_explain(const struct world *world, const struct communicator *communicator,
                        bool needs_shift, GArray *locations)
{
    const struct instance *instance = instance_oldest_open(communicator);
    return instance && instance_explain(world, instance, needs_shift, locations);
}

void unfinished_explain_failure(const struct world *world, GArray *locations)
{
    for (guint i = 0; i < world->communicator_list->len; i++)
        if (instances_explain_closed(world->communicator_list->pdata[i], locations))
            return;
}

static bool report(struct world *world, const struct communicator *communicator)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    g_autoptr(GArray) absent = g_array_new(false, false, sizeof(int));
    unfinished_list(world, communicator, locations, absent);
    guint entered = locations->len;
    for (guint i = 0; i < absent->len; i++) {
        const struct process *process = world_process(world, g_array_index(absent, int, i));
        struct location location =
            labelled(process_location(process, process->finalize ? process->finalize->site
                                                                 : process->finalized),
                     LABEL(RULE_COLLECTIVE_NOT_ENTERED, absent));
        if (process_is_done_with_mpi(process))
            g_array_append_val(locations, location);
    }
    if (locations->len == entered)
        return false;
    unfinished_explain(world, communicator, false, locations);
    world_report(world,
                 FINDING(RULE_COLLECTIVE_NOT_ENTERED, (void *)locations->data, locations->len,
                         .entered = DECIMAL(entered), .members = DECIMAL(communicator->size)));
    return true;
}

/* A member that has left out a constructor leaves out all calls on what it makes, too. */
void unfinished_report(struct world *world)
{
    bool has_reported = false;
    for (guint i = 0; i < world->communicator_list->len; i++) {
        const struct communicator *communicator = world->communicator_list->pdata[i];
        if (collectives_are_open(communicator) &&
            (!has_reported || communicator_is_known_to_all(communicator)))
            has_reported |= report(world, communicator);
    }
}
