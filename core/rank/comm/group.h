/* group.h: ordered sets of processes, kept as runs of evenly spaced ids.
 * Invariant: every run is as long as it can be, so equal groups have equal runs. */
#ifndef MPISIM_GROUP_H
#define MPISIM_GROUP_H

#include "core/rank/call/call.h"

struct group {
    struct object object;
    int size;
    int rank; /* of this process, or MPI_UNDEFINED */
    int run_count, run_capacity;
    struct process_range *runs;
    int *first_ranks;            /* of each run */
    struct group_member *sorted; /* by process; made when a group of many runs is first searched */
};

void group_setup(void);

/* An empty group with one reference and no handle. Add to it only before it is used. */
struct group *group_new(struct session *session);
void group_add(struct group *group, int process);
void group_add_range(struct group *group, struct process_range range);

/* Adds the first `count` members of `from`. */
void group_add_members(struct group *group, const struct group *from, int count);

struct group *group_copy(const struct group *group);

/* The processes that were launched together with this one, and this one alone. */
struct group *group_of_job(struct session *session);
struct group *group_of_self(struct session *session);

/* Takes the reference, and returns a handle for the program, which may be MPI_GROUP_EMPTY. */
MPI_Group group_publish(struct group *group);

/* The id of the process with that rank. */
int group_process(const struct group *group, int rank);

/* The rank of the process with that id, or MPI_UNDEFINED. */
int group_rank_of(const struct group *group, int process);

/* The first rank of `group` whose process is, or is not, in `other`; or MPI_UNDEFINED. */
int group_first_rank(const struct group *group, const struct group *other, bool in_other);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int group_compare(const struct group *one, const struct group *other);

uint64_t group_hash(const struct group *group);

#endif
