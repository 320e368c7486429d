#include "core/world/engine/communicator.h"

#include "core/world/collective/collective.h"
#include "core/world/jobs/connectedness.h"
#include "core/world/p2p/mailbox.h"
#include "core/world/rma/window.h"
#include "core/world/stalls/piles.h"

#include <string.h>

/* Dead communicators are freed once there are about this many more than at the last sweep. */
enum { SPARE_COMMUNICATORS = 16 };

/* Appends the processes of the entry's ranges; false if they are not all known. */
static bool read_members(struct world *world, const struct entry *entry, GArray *processes,
                         int *first_size)
{
    const unsigned char *ranges = payload_data(world->setup.heap, &entry->payload);
    int known = (int)world->processes->len;
    for (size_t i = 0; i < entry->payload.bytes / sizeof(struct process_range); i++) {
        struct process_range range;
        memcpy(&range, ranges + i * sizeof range, sizeof range);
        int64_t last = range.first + ((int64_t)range.count - 1) * range.stride;
        if (smaller(range.first, last) < 0 || larger(range.first, last) >= known ||
            range.count <= 0 || range.count > known - (int)processes->len)
            return false;
        for (int step = 0; step < range.count; step++)
            g_array_append_vals(processes, &(int){range.first + step * range.stride}, 1);
        if (i < entry->communicator.first_ranges)
            *first_size = (int)processes->len;
    }
    return *first_size > 0;
}

static bool is_dead(const struct communicator *communicator)
{
    return communicator->departed == communicator->size && communicator->holds == 0 &&
           !communicator->linked_jobs && !collectives_are_open(communicator);
}

static void sweep(struct world *world)
{
    GPtrArray *list = world->communicator_list;
    if (list->len < 2 * world->communicators_kept + SPARE_COMMUNICATORS)
        return;
    guint kept = 0;
    for (guint i = 0; i < list->len; i++) {
        struct communicator *communicator = list->pdata[i];
        if (!is_dead(communicator)) {
            list->pdata[kept++] = communicator;
            continue;
        }
        WORLD_NOTIFY(world, communicator_ended, communicator);
        g_hash_table_remove(world->communicators, &communicator->context);
        communicator_destroy(world, communicator);
    }
    g_ptr_array_set_size(list, (int)kept);
    world->communicators_kept = kept;
    world->last_communicator = NULL;
}

static bool define(struct world *world, const struct thread *thread, const struct entry *entry)
{
    g_autoptr(GArray) processes = g_array_new(false, false, sizeof(int));
    int first_size = 0;
    if (entry->communicator.role >= ROLES || !read_members(world, entry, processes, &first_size))
        return false;

    sweep(world);
    struct communicator *communicator = g_new0(struct communicator, 1);
    communicator->world = world;
    communicator->role = entry->communicator.role;
    world->has_other_communicators |= communicator->role == ROLE_PLAIN;
    communicator->context = entry->communicator.context;
    communicator->maker = thread->process;
    communicator->made_at = process_site(thread->process, entry->site);
    communicator->size = (int)processes->len;
    communicator->first_size = first_size;
    communicator->processes = g_array_steal(processes, NULL);
    g_hash_table_insert(world->communicators, &communicator->context, communicator);
    g_ptr_array_add(world->communicator_list, communicator);
    connectedness_link(world, communicator);
    return true;
}

bool communicator_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    uint64_t context = entry->communicator.context;
    if (!g_hash_table_contains(world->communicators, &context) && !define(world, thread, entry))
        return false;
    struct process *process = thread->process;
    struct communicator *communicator =
        communicator_find(world, context, entry->communicator.member, process);
    if (!communicator)
        return false;
    communicator->announced++;
    if (process->job->index < communicator->maker->job->index) {
        communicator->maker = process;
        communicator->made_at = process_site(process, entry->site);
    }
    piles_count_communicators(world, process, entry->site, 1);
    return true;
}

bool communicator_commit_release(struct world *world, struct thread *thread, struct entry *entry)
{
    struct communicator *communicator =
        communicator_find(world, entry->release.context, entry->release.member, thread->process);
    if (!communicator)
        return false;
    if (entry->release.kind == RELEASE_DESTROYED) {
        communicator->departed++;
        return true;
    }
    piles_count_communicators(world, thread->process, entry->release.made_at, -1);
    if (entry->release.kind == RELEASE_FREED)
        communicator->freed = true;
    else
        connectedness_unlink(world, communicator);
    return true;
}

struct communicator *communicator_find(struct world *world, uint64_t context, int member,
                                       const struct process *process)
{
    if (!world->last_communicator || world->last_communicator->context != context)
        world->last_communicator = g_hash_table_lookup(world->communicators, &context);
    struct communicator *communicator = world->last_communicator;
    if (!communicator || member < 0 || member >= communicator->size ||
        communicator->processes[member] != process->id)
        return NULL;
    return communicator;
}

int communicator_peer(const struct communicator *communicator, int member, int rank)
{
    int first_size = communicator->first_size;
    bool in_second = first_size < communicator->size && member < first_size;
    int peer_count = in_second ? communicator->size - first_size : first_size;
    if (rank < 0 || rank >= peer_count)
        return -1;
    return in_second ? first_size + rank : rank;
}

void communicator_destroy(struct world *world, struct communicator *communicator)
{
    collectives_destroy(world, communicator);
    window_destroy(communicator);
    for (int member = 0; communicator->mailboxes && member < communicator->size; member++)
        mailbox_free(communicator->mailboxes[member]);
    g_clear_pointer(&communicator->linked_jobs, g_ptr_array_unref);
    g_free(communicator->mailboxes);
    g_free(communicator->processes);
    g_free(communicator);
}
