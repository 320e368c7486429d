/* split.c: the groups of a split. In a small communicator each member works out its own. In a
 * large one that would be quadratic work, so one member does it for all. */
#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "core/rank/transport/link.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WHO_PLAN_ALONE = 256 };

/* What each member brings. */
struct split_key {
    int64_t colour;
    int32_t key, rank;
};

/* A plan is one of these for each rank, and then the runs of all the new groups. */
struct assignment {
    int32_t first_run, run_count;
};

static int by_colour_and_key(const void *one, const void *other)
{
    const struct split_key *a = one, *b = other;
    if (a->colour != b->colour)
        return a->colour < b->colour ? -1 : 1;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

static struct group *group_in_order(const struct group *from, const struct split_key *split_keys,
                                    int count)
{
    struct group *group = group_new(from->object.session);
    for (int i = 0; i < count; i++)
        group_add(group, group_process(from, split_keys[i].rank));
    return group;
}

static struct group *group_of_colour(const struct group *from, const struct split_key *split_keys,
                                     int64_t colour)
{
    struct split_key *alike = memory_resize(NULL, from->size, sizeof *alike);
    int count = 0;
    for (int rank = 0; rank < from->size; rank++)
        if (split_keys[rank].colour == colour)
            alike[count++] = split_keys[rank];
    qsort(alike, count, sizeof *alike, by_colour_and_key);
    struct group *group = group_in_order(from, alike, count);
    free(alike);
    return group;
}

static struct comm *split_alone(const struct comm *comm, const struct split_key *split_keys,
                                int64_t colour, uint64_t context)
{
    struct group *remote = NULL;
    if (comm->remote) {
        bool is_first = comm->member == comm->rank;
        remote = group_of_colour(comm->remote, split_keys + (is_first ? comm->size : 0), colour);
        if (remote->size == 0) {
            object_release(&remote->object);
            return NULL;
        }
    }
    const struct split_key *local_split_keys = split_keys + comm->member - comm->rank;
    return comm_new(context, group_of_colour(comm->group, local_split_keys, colour), remote);
}

static struct payload make_plan(const struct group *from, const struct split_key *given)
{
    int size = from->size;
    struct split_key *split_keys = memory_copy(given, size, sizeof *split_keys);
    qsort(split_keys, size, sizeof *split_keys, by_colour_and_key);
    struct payload plan;
    struct assignment *assignments =
        link_payload(&plan, size * (sizeof *assignments + sizeof(struct process_range)));
    struct process_range *runs = (struct process_range *)(assignments + size);
    for (int first = 0, end = 0, used = 0; first < size; first = end) {
        while (end < size && split_keys[end].colour == split_keys[first].colour)
            end++;
        struct group *group = group_in_order(from, split_keys + first, end - first);
        memcpy(runs + used, group->runs, group->run_count * sizeof *runs);
        for (int i = first; i < end; i++)
            assignments[split_keys[i].rank] = (struct assignment){used, group->run_count};
        used += group->run_count;
        object_release(&group->object);
    }
    free(split_keys);
    return plan;
}

static struct group *follow_plan(const struct comm *comm, const struct assignment *assignments)
{
    const struct process_range *runs = (const struct process_range *)(assignments + comm->size);
    struct assignment own = assignments[comm->rank];
    struct group *group = group_new(comm->object.session);
    for (int i = 0; i < own.run_count; i++)
        group_add_range(group, runs[own.first_run + i]);
    return group;
}

int comm_split(struct comm *comm, int64_t colour, int key, struct comm **result)
{
    *result = NULL;
    uint64_t context = context_mix(context_derive(comm), colour);
    struct payload gathered, plan = {0};
    int error = collective_gather(comm, &(struct split_key){colour, key, comm->rank},
                                  sizeof(struct split_key), &gathered);
    const struct split_key *split_keys = payload_data(link_heap(), &gathered);
    bool planned = !comm->remote && comm->size > MOST_WHO_PLAN_ALONE;
    if (!error && planned) {
        if (comm->rank == 0)
            plan = make_plan(comm->group, split_keys);
        error = collective_spread(comm, 0, &plan);
    }
    if (!error && colour != MPI_UNDEFINED)
        *result = planned
                      ? comm_new(context, follow_plan(comm, payload_data(link_heap(), &plan)), NULL)
                      : split_alone(comm, split_keys, colour, context);
    payload_release(link_heap(), &plan);
    payload_release(link_heap(), &gathered);
    return error;
}
