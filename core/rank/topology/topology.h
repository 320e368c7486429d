/* topology.h: the virtual topology of a communicator, which its duplicates share.
 * Ranks are never reordered. */
#ifndef MPISIM_TOPOLOGY_H
#define MPISIM_TOPOLOGY_H

#include "core/rank/comm/construct.h"

struct topology {
    int references;
    int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
    struct neighbours neighbours;
    union {
        struct {
            int count;
            const int *sizes, *periodic;
        } grid;
        struct {
            const int *ends, *edges; /* for each member, where its edges end */
        } graph;
        struct {
            bool given;
            const int *in, *out;
        } weights;
    };
    int numbers[]; /* what the arrays above point into */
};

struct topology *topology_new(int kind, size_t numbers);

/* Both accept NULL. */
struct topology *topology_retain(struct topology *topology);
void topology_release(struct topology *topology);

/* Reports a communicator that does not have this kind of topology. */
int topology_require(const struct comm *comm, int kind);

/* Reports a topology of `nodes` processes that does not fit in `comm`. */
int topology_check_size(const struct comm *comm, int64_t nodes);

/* Collective: a communicator of the first `nodes` ranks of `comm`; NULL at the others. */
int topology_create_comm(struct comm *comm, int nodes, const struct agreement *agreement,
                         struct comm **result);

/* Copies as many numbers as the program has room for. */
void topology_give(int *to, int room, const int *from, int count);

#endif
