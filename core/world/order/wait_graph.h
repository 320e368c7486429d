/* wait_graph.h: who waits for whom, and the cycles in that. A node waits for all that its edges
 * point at, so one cycle behind it is enough to hold it for ever. */
#ifndef MPISIM_WAIT_GRAPH_H
#define MPISIM_WAIT_GRAPH_H

#include <glib.h>
#include <stdbool.h>

struct wait_node {
    int next; /* the first that it waits for, of those that lead to a cycle if any does; or -1 */
    bool on_cycle, leads_to_cycle;

    int open_edges, last_edge_in, visit;
};

struct wait_graph {
    GArray *nodes, *edges;
};

/* Its nodes are numbered from 0. */
void wait_graph_init(struct wait_graph *graph, int node_count);
void wait_graph_clear(struct wait_graph *graph);

int wait_graph_add_node(struct wait_graph *graph);
void wait_graph_add_edge(struct wait_graph *graph, int from, int to);

/* Fills in the nodes, in linear time. False if there is no cycle. */
bool wait_graph_find_cycles(struct wait_graph *graph);

static inline struct wait_node *wait_graph_node(const struct wait_graph *graph, int index)
{
    return &g_array_index(graph->nodes, struct wait_node, index);
}

#endif
