#include "checker/order/graph.h"

enum { FIRST_CAPACITY = 256 };

void graph_clear(struct graph *graph)
{
    g_free(graph->vertices);
}

vertex graph_add(struct graph *graph, vertex a, vertex b, int owner)
{
    if (graph->count == graph->capacity) {
        graph->capacity = MAX(2 * graph->capacity, FIRST_CAPACITY);
        graph->vertices = g_renew(struct graph_vertex, graph->vertices, graph->capacity);
    }
    graph->vertices[graph->count] = (struct graph_vertex){{MAX(a, ALWAYS), MAX(b, ALWAYS)}, owner};
    return graph->count++;
}

vertex graph_join(struct graph *graph, vertex a, vertex b)
{
    if (a == NEVER || b == NEVER)
        return NEVER;
    if (a == ALWAYS || b == ALWAYS || a == b)
        return MAX(a, b);
    return graph_add(graph, a, b, -1);
}

bool graph_mark_past(struct graph *graph, vertex root, vertex floor, const vertex forbidden[2])
{
    graph->stamp++;
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(vertex));
    g_array_append_val(stack, root);
    while (stack->len > 0) {
        vertex at = g_array_index(stack, vertex, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        while (at >= floor && !graph_is_marked(graph, at)) {
            if (at == forbidden[0] || at == forbidden[1])
                return false;
            struct graph_vertex *seen = &graph->vertices[at];
            seen->stamp = graph->stamp;
            if (seen->causes[1] >= floor)
                g_array_append_val(stack, seen->causes[1]);
            at = seen->causes[0];
        }
    }
    return true;
}

struct reach reach_make(int owner, vertex source)
{
    return (struct reach){owner, source};
}

void reach_clear(struct reach *reach)
{
    g_clear_pointer(&reach->latest, g_array_unref);
}

vertex reach_latest(struct reach *reach, const struct graph *graph, vertex at)
{
    if (at < 0)
        return ALWAYS;
    if (!reach->latest)
        reach->latest = g_array_sized_new(false, false, sizeof(vertex), (guint)graph->count);
    vertex known = (vertex)reach->latest->len;
    if (at >= known)
        g_array_set_size(reach->latest, (guint)at + 1);
    vertex *latest = (vertex *)(void *)reach->latest->data;
    for (; known <= at; known++) {
        const struct graph_vertex *next = &graph->vertices[known];
        bool is_source =
            known == reach->source || (next->owner == reach->owner && next->owner >= 0);
        latest[known] = is_source ? known : ALWAYS;
        int causes = reach->ignores_turns && next->owner == OWNER_OF_GRANTS ? 1 : 2;
        for (int i = 0; i < causes; i++)
            if (next->causes[i] >= 0)
                latest[known] = MAX(latest[known], latest[next->causes[i]]);
    }
    return latest[at];
}
