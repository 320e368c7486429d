/* group_calls.c: the MPI calls that make and examine groups (MPI 5.0, 7.3). */
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/group.h"
#include "impl.h"

#include <stdlib.h>

/* Distinct ranks of a group, in the order in which the program listed them. */
struct selection {
    const struct group *group;
    const char *argument;
    bool *listed;
    struct group *members;
};

static struct selection selection_new(const struct group *group, const char *argument)
{
    return (struct selection){group, argument, memory_new(group->size, sizeof(bool)),
                              group_new(group->object.session)};
}

static int select_rank(struct selection *selection, int rank)
{
    int error = check_rank(rank, selection->group->size, selection->argument);
    if (error)
        return error;
    if (selection->listed[rank])
        return call_fault(RULE_RANK_LISTED_TWICE, .argument = selection->argument,
                          .rank = DECIMAL(rank));
    selection->listed[rank] = true;
    group_add(selection->members, group_process(selection->group, rank));
    return MPI_SUCCESS;
}

static int select_range(struct selection *selection, const int range[3])
{
    int64_t first = range[0], last = range[1], stride = range[2];
    if (stride == 0 || (stride > 0 ? first > last : first < last))
        return call_fault(RULE_INVALID_RANK_RANGE, .first = DECIMAL(first), .last = DECIMAL(last),
                          .stride = DECIMAL(stride));
    int error = MPI_SUCCESS;
    for (int64_t step = 0; !error && step <= (last - first) / stride; step++)
        error = select_rank(selection, (int)(first + step * stride));
    return error;
}

static struct group *unlisted_members(const struct selection *selection)
{
    struct group *rest = group_new(selection->group->object.session);
    for (int rank = 0; rank < selection->group->size; rank++)
        if (!selection->listed[rank])
            group_add(rest, group_process(selection->group, rank));
    return rest;
}

static int selection_finish(struct selection *selection, int error, bool include, MPI_Group *result)
{
    if (!error)
        *result =
            group_publish(include ? group_copy(selection->members) : unlisted_members(selection));
    object_release(&selection->members->object);
    free(selection->listed);
    return error;
}

static int from_ranks(const struct group *group, int count, const int ranks[], bool include,
                      MPI_Group *result)
{
    struct selection selection = selection_new(group, "ranks");
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++)
        error = select_rank(&selection, ranks[i]);
    return selection_finish(&selection, error, include, result);
}

static int from_ranges(const struct group *group, int count, int ranges[][3], bool include,
                       MPI_Group *result)
{
    struct selection selection = selection_new(group, "ranges");
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++)
        error = select_range(&selection, ranges[i]);
    return selection_finish(&selection, error, include, result);
}

int impl_group_incl(struct group *group, int n, const int ranks[], MPI_Group *newgroup)
{
    return from_ranks(group, n, ranks, true, newgroup);
}

int impl_group_excl(struct group *group, int n, const int ranks[], MPI_Group *newgroup)
{
    return from_ranks(group, n, ranks, false, newgroup);
}

int impl_group_range_incl(struct group *group, int n, int ranges[][3], MPI_Group *newgroup)
{
    return from_ranges(group, n, ranges, true, newgroup);
}

int impl_group_range_excl(struct group *group, int n, int ranges[][3], MPI_Group *newgroup)
{
    return from_ranges(group, n, ranges, false, newgroup);
}

/* Finishes `result` with the members of `group` that are, or are not, in `other`. */
static int add_filtered(struct group *result, const struct group *group, const struct group *other,
                        bool in_other, MPI_Group *handle)
{
    if (group->size > 0 && other->size > 0 && group->object.session != other->object.session) {
        object_release(&result->object);
        return MPI_ERR_SESSION; /* reported when the second was resolved */
    }
    result->object.session = (group->size > 0 ? group : other)->object.session;
    for (int rank = 0; rank < group->size; rank++) {
        int process = group_process(group, rank);
        if ((group_rank_of(other, process) != MPI_UNDEFINED) == in_other)
            group_add(result, process);
    }
    *handle = group_publish(result);
    return MPI_SUCCESS;
}

int impl_group_union(struct group *group1, struct group *group2, MPI_Group *newgroup)
{
    return add_filtered(group_copy(group1), group2, group1, false, newgroup);
}

int impl_group_intersection(struct group *group1, struct group *group2, MPI_Group *newgroup)
{
    return add_filtered(group_new(NULL), group1, group2, true, newgroup);
}

int impl_group_difference(struct group *group1, struct group *group2, MPI_Group *newgroup)
{
    return add_filtered(group_new(NULL), group1, group2, false, newgroup);
}

int impl_group_size(struct group *group, int *size)
{
    *size = group->size;
    return MPI_SUCCESS;
}

int impl_group_rank(struct group *group, int *rank)
{
    *rank = group->rank;
    return MPI_SUCCESS;
}

int impl_group_translate_ranks(struct group *group1, int n, const int ranks1[],
                               struct group *group2, int ranks2[])
{
    for (int i = 0; i < n; i++) {
        if (ranks1[i] == MPI_PROC_NULL) {
            ranks2[i] = MPI_PROC_NULL;
            continue;
        }
        int error = check_rank(ranks1[i], group1->size, "ranks1");
        if (error)
            return error;
        ranks2[i] = group_rank_of(group2, group_process(group1, ranks1[i]));
    }
    return MPI_SUCCESS;
}

int impl_group_compare(struct group *group1, struct group *group2, int *result)
{
    *result = group_compare(group1, group2);
    return MPI_SUCCESS;
}

int impl_group_free(MPI_Group *group)
{
    struct group *freed;
    int error = object_resolve(*group, OBJECT_GROUP, "group", &freed);
    if (error)
        return error;
    /* Constructors return MPI_GROUP_EMPTY, so a program may free it (7.3.2). */
    if (!object_is_predefined(&freed->object))
        object_unpublish(&freed->object);
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
