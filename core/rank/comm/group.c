#include "core/rank/comm/group.h"

#include "core/rank/call/memory.h"
#include "core/rank/transport/link.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { RUNS_WORTH_SORTING = 16 };

struct group_member {
    int process, rank;
};

void group_setup(void)
{
    static struct group empty = {.rank = MPI_UNDEFINED};
    object_predefine(&empty.object, OBJECT_GROUP, MPI_GROUP_EMPTY);
}

static void destroy(struct object *object)
{
    struct group *group = (struct group *)object;
    free(group->runs);
    free(group->first_ranks);
    free(group->sorted);
    free(group);
}

struct group *group_new(struct session *session)
{
    struct group *group = memory_new(1, sizeof *group);
    object_init(&group->object, OBJECT_GROUP, destroy);
    group->object.session = session;
    group->rank = MPI_UNDEFINED;
    return group;
}

static int position_in(struct process_range range, int process)
{
    int distance = process - range.first;
    int position = distance / range.stride;
    bool inside = distance % range.stride == 0 && position >= 0 && position < range.count;
    return inside ? position : MPI_UNDEFINED;
}

static void start_run(struct group *group, int process)
{
    if (group->run_count == group->run_capacity) {
        group->run_capacity = 2 * group->run_capacity + 1;
        group->runs = memory_resize(group->runs, group->run_capacity, sizeof *group->runs);
        group->first_ranks = memory_resize(group->first_ranks, group->run_capacity, sizeof(int));
    }
    group->runs[group->run_count] = (struct process_range){process, .count = 1, .stride = 1};
    group->first_ranks[group->run_count++] = group->size;
}

static bool extend_run(struct process_range *run, int process)
{
    if (run->count == 1)
        run->stride = process - run->first;
    else if (process != run->first + run->count * run->stride)
        return false;
    run->count++;
    return true;
}

void group_add(struct group *group, int process)
{
    if (group->run_count == 0 || !extend_run(&group->runs[group->run_count - 1], process))
        start_run(group, process);
    if (process == link_identity()->process)
        group->rank = group->size;
    group->size++;
}

void group_add_range(struct group *group, struct process_range range)
{
    int own_position = position_in(range, link_identity()->process);
    if (own_position != MPI_UNDEFINED)
        group->rank = group->size + own_position;

    /* After three members, the last run has the range's stride. */
    int singly = (int)smaller(range.count, 3);
    for (int i = 0; i < singly; i++)
        group_add(group, range.first + i * range.stride);
    if (range.count > singly) {
        group->runs[group->run_count - 1].count += range.count - singly;
        group->size += range.count - singly;
    }
}

static int run_of_rank(const struct group *group, int rank)
{
    int low = 0, high = group->run_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (group->first_ranks[middle] <= rank)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

void group_add_members(struct group *group, const struct group *from, int count)
{
    for (int index = 0; count > 0; index++) {
        struct process_range range = from->runs[index];
        range.count = (int)smaller(range.count, count);
        group_add_range(group, range);
        count -= range.count;
    }
}

struct group *group_copy(const struct group *group)
{
    struct group *copy = group_new(group->object.session);
    group_add_members(copy, group, group->size);
    return copy;
}

struct group *group_of_job(struct session *session)
{
    const struct identity *self = link_identity();
    struct group *group = group_new(session);
    group_add_range(group, (struct process_range){self->process - self->rank,
                                                  .count = self->job_size, .stride = 1});
    return group;
}

struct group *group_of_self(struct session *session)
{
    struct group *group = group_new(session);
    group_add(group, link_identity()->process);
    return group;
}

MPI_Group group_publish(struct group *group)
{
    if (group->size > 0)
        return object_publish(&group->object);
    object_release(&group->object);
    return MPI_GROUP_EMPTY;
}

int group_process(const struct group *group, int rank)
{
    int index = run_of_rank(group, rank);
    const struct process_range *run = &group->runs[index];
    return run->first + (rank - group->first_ranks[index]) * run->stride;
}

static int by_process(const void *one, const void *other)
{
    return ((const struct group_member *)one)->process -
           ((const struct group_member *)other)->process;
}

static const struct group_member *sorted_members(struct group *group)
{
    if (!group->sorted) {
        group->sorted = memory_new(group->size, sizeof *group->sorted);
        for (int rank = 0; rank < group->size; rank++)
            group->sorted[rank] = (struct group_member){group_process(group, rank), rank};
        qsort(group->sorted, group->size, sizeof *group->sorted, by_process);
    }
    return group->sorted;
}

int group_rank_of(const struct group *group, int process)
{
    if (group->run_count >= RUNS_WORTH_SORTING) {
        const struct group_member *member =
            bsearch(&(struct group_member){process}, sorted_members((struct group *)group),
                    group->size, sizeof *member, by_process);
        return member ? member->rank : MPI_UNDEFINED;
    }
    for (int index = 0; index < group->run_count; index++) {
        int position = position_in(group->runs[index], process);
        if (position != MPI_UNDEFINED)
            return group->first_ranks[index] + position;
    }
    return MPI_UNDEFINED;
}

/* A quick test, which may miss some that do. */
static bool run_lies_in(struct process_range run, const struct group *group)
{
    return group->run_count == 1 && run.stride % group->runs->stride == 0 &&
           position_in(*group->runs, run.first) != MPI_UNDEFINED &&
           position_in(*group->runs, run.first + (run.count - 1) * run.stride) != MPI_UNDEFINED;
}

int group_first_rank(const struct group *group, const struct group *other, bool in_other)
{
    for (int index = 0; index < group->run_count; index++) {
        struct process_range run = group->runs[index];
        if (!in_other && run_lies_in(run, other))
            continue;
        for (int i = 0; i < run.count; i++)
            if ((group_rank_of(other, run.first + i * run.stride) != MPI_UNDEFINED) == in_other)
                return group->first_ranks[index] + i;
    }
    return MPI_UNDEFINED;
}

int group_compare(const struct group *one, const struct group *other)
{
    if (one->size != other->size)
        return MPI_UNEQUAL;
    if (one->size == 0 || (one->run_count == other->run_count &&
                           memcmp(one->runs, other->runs, one->run_count * sizeof *one->runs) == 0))
        return MPI_IDENT;
    return group_first_rank(one, other, false) == MPI_UNDEFINED ? MPI_SIMILAR : MPI_UNEQUAL;
}

uint64_t group_hash(const struct group *group)
{
    return XXH64(group->runs, group->run_count * sizeof *group->runs, 0);
}
