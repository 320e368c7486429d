#include "core/world/order/wait_graph.h"

struct wait_edge {
    int from, to;
    int earlier_in; /* the edge before it with the same end, or -1 */
};

void wait_graph_init(struct wait_graph *graph, int node_count)
{
    graph->nodes = g_array_sized_new(false, false, sizeof(struct wait_node), (guint)node_count);
    graph->edges = g_array_new(false, false, sizeof(struct wait_edge));
    for (int i = 0; i < node_count; i++)
        wait_graph_add_node(graph);
}

void wait_graph_clear(struct wait_graph *graph)
{
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
}

int wait_graph_add_node(struct wait_graph *graph)
{
    struct wait_node node = {.next = -1, .last_edge_in = -1};
    g_array_append_val(graph->nodes, node);
    return (int)graph->nodes->len - 1;
}

void wait_graph_add_edge(struct wait_graph *graph, int from, int to)
{
    struct wait_edge edge = {from, to, wait_graph_node(graph, to)->last_edge_in};
    wait_graph_node(graph, to)->last_edge_in = (int)graph->edges->len;
    wait_graph_node(graph, from)->open_edges++;
    g_array_append_val(graph->edges, edge);
}

static const struct wait_edge *edge_at(const struct wait_graph *graph, int index)
{
    return &g_array_index(graph->edges, struct wait_edge, index);
}

/* Takes away each node that waits for nothing that is left. The rest lead to cycles. */
static void peel(struct wait_graph *graph)
{
    g_autofree int *loose = g_new(int, graph->nodes->len);
    int count = 0;
    for (int i = 0; i < (int)graph->nodes->len; i++)
        if (wait_graph_node(graph, i)->open_edges == 0)
            loose[count++] = i;
    while (count > 0) {
        int in = wait_graph_node(graph, loose[--count])->last_edge_in;
        for (; in >= 0; in = edge_at(graph, in)->earlier_in)
            if (--wait_graph_node(graph, edge_at(graph, in)->from)->open_edges == 0)
                loose[count++] = edge_at(graph, in)->from;
    }
}

bool wait_graph_find_cycles(struct wait_graph *graph)
{
    peel(graph);
    for (int i = (int)graph->edges->len; i-- > 0;) {
        const struct wait_edge *edge = edge_at(graph, i);
        struct wait_node *from = wait_graph_node(graph, edge->from);
        from->leads_to_cycle = from->open_edges > 0;
        if (!from->leads_to_cycle || wait_graph_node(graph, edge->to)->open_edges > 0)
            from->next = edge->to;
    }

    bool found = false;
    for (int visit = 1; visit <= (int)graph->nodes->len; visit++) {
        struct wait_node *at = wait_graph_node(graph, visit - 1);
        found |= at->leads_to_cycle;
        for (; at->leads_to_cycle && at->visit == 0; at = wait_graph_node(graph, at->next))
            at->visit = visit;
        for (; at->visit == visit && !at->on_cycle; at = wait_graph_node(graph, at->next))
            at->on_cycle = true;
    }
    return found;
}
