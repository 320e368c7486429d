#include "core/world/engine/gate.h"

#include "core/world/engine/operation.h"

static bool awaits_itself(const struct world *world, const struct operation *operation, GArray *ids)
{
    g_array_append_val(ids, operation->thread->process->id);
    return false;
}

static const struct operation_class gate_class = {OPERATION_OTHER, awaits_itself};

bool gate_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    struct operation *gate = operation_new(world, thread, entry, &gate_class);
    if (gate)
        operation_announce(world, gate);
    return gate != NULL;
}

bool gate_commit_open(struct world *world, struct thread *thread, struct entry *entry)
{
    struct operation *gate = operation_in_slot(thread->process, entry->slot);
    if (!gate || gate->class != &gate_class || gate->done || entry->flags != 0)
        return false;
    operation_complete(world, gate, thread->clock);
    return true;
}

bool gate_commit_local(struct world *world, struct thread *thread, struct entry *entry)
{
    static const struct operation_class local_class = {OPERATION_LOCAL, awaits_itself};
    struct operation *local = operation_new(world, thread, entry, &local_class);
    if (!local)
        return false;
    thread->local_count++;
    local->buffered = true;
    operation_announce(world, local);
    operation_complete(world, local, thread->clock);
    return true;
}
