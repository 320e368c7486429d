#include "core/world/engine/operation.h"

#include "core/world/engine/communicator.h"
#include "core/world/engine/naming.h"
#include "core/world/engine/subjects.h"
#include "core/world/engine/wait.h"
#include "core/world/stalls/piles.h"
#include "core/world/stalls/polling.h"

#include <mpi.h>
#include <utlist.h>

struct operation *operation_in_slot(const struct process *process, uint32_t slot)
{
    return slot < process->slots->len ? g_ptr_array_index(process->slots, slot) : NULL;
}

struct operation *operation_new(struct world *world, struct thread *thread,
                                const struct entry *entry, const struct operation_class *class)
{
    struct process *process = thread->process;
    if (entry->slot == process->slots->len)
        g_ptr_array_add(process->slots, NULL);
    if (entry->slot == 0 || entry->slot >= process->slots->len ||
        operation_in_slot(process, entry->slot))
        return NULL;

    struct operation *operation = world->spare_operations;
    if (operation) {
        world->spare_operations = operation->next;
    } else {
        operation = g_new(struct operation, 1);
        piles_count_operation(world);
    }
    *operation = (struct operation){
        .class = class,
        .thread = thread,
        .serial = ++world->serial,
        .count = ++thread->count,
        .slot = entry->slot,
        .site = process_site(process, entry->site),
        .site_id = entry->site,
        .call = thread->call,
        .started_at = thread->clock,
        .blocking = entry->flags & (ENTRY_THEN_WAIT | ENTRY_THEN_FINISH),
        .internal = entry->flags & ENTRY_INTERNAL,
        .holds = 1,
        .pinned = MPI_ANY_SOURCE,
    };
    DL_APPEND(world->operations, operation);
    process->slots->pdata[entry->slot] = operation;
    return operation;
}

void operation_set_member(struct operation *operation, struct communicator *communicator,
                          int member)
{
    operation->communicator = communicator;
    operation->member = member;
    communicator->holds++;
}

void operation_announce(struct world *world, struct operation *operation)
{
    operation->name = naming_next(operation->thread, operation->site, (int)operation->class->kind,
                                  operation->poll);
    subjects_note_message(operation);
    WORLD_TELL_CHOOSERS(world, started, operation);
    WORLD_NOTIFY(world, started, operation);
    if (!operation->poll)
        polling_note_step(world, operation, operation->started_at);
}

void operation_complete(struct world *world, struct operation *operation, vtime at)
{
    operation->done = true;
    operation->done_at = larger(at, operation->started_at);
    if (!(operation->result.flags & COMPLETION_NOTHING))
        polling_note_step(world, operation, operation->done_at);
    WORLD_NOTIFY(world, completed, operation);
    wait_notice_done(world, operation);
}

void operation_hold(struct operation *operation)
{
    operation->holds++;
}

static void retire(struct world *world, struct operation *operation)
{
    WORLD_NOTIFY(world, retired, operation);
    if (operation->class->destroy)
        operation->class->destroy(world, operation);
    if (operation->communicator)
        operation->communicator->holds--;
    world_unschedule(world, &operation->timer);
    payload_release(world->setup.heap, &operation->result.payload);
    DL_DELETE(world->operations, operation);
    LL_PREPEND(world->spare_operations, operation);
}

void operation_drop(struct world *world, struct operation *operation)
{
    if (--operation->holds == 0)
        retire(world, operation);
}

void operation_retire_slot(struct world *world, struct operation *operation)
{
    operation->thread->process->slots->pdata[operation->slot] = NULL;
    operation->slot = 0;
    operation_drop(world, operation);
}

struct location operation_location(const struct operation *operation)
{
    struct location location = process_location(operation->thread->process, operation->site);
    location.subject = subject_of_operation(operation);
    return in_call(location, operation->call);
}

void operations_destroy(struct world *world)
{
    /* One operation's `destroy` may drop another: this hold keeps each from retiring twice. */
    struct operation *operation;
    DL_FOREACH (world->operations, operation)
        operation_hold(operation);
    while (world->operations)
        retire(world, world->operations);

    struct operation *next;
    LL_FOREACH_SAFE (world->spare_operations, operation, next)
        g_free(operation);
}
