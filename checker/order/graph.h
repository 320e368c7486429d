/* graph.h: what has to happen before what. A vertex has at most two causes, both older than it. */
#ifndef MPISIM_GRAPH_H
#define MPISIM_GRAPH_H

#include "core/common/base.h"

#include <glib.h>

/* A vertex, or one of these. */
typedef int vertex;
enum { ALWAYS = -1, NEVER = -2 };

struct graph {
    struct graph_vertex {
        vertex causes[2];
        int owner;
        unsigned stamp;
    } * vertices;
    int count, capacity;
    unsigned stamp;
};

void graph_clear(struct graph *graph);

/* The owner of a grant, whose second cause is only the order in which its resource was given out.
 */
enum { OWNER_OF_GRANTS = -2 };

/* Something that did happen, after both. `owner` is its thread, or -1. */
vertex graph_add(struct graph *graph, vertex a, vertex b, int owner);

/* The point at which both have happened. */
vertex graph_join(struct graph *graph, vertex a, vertex b);

/* Marks the past of `root`, down to vertex `floor`. Gives up, and returns false, if that holds
 * one of the two forbidden vertices. */
bool graph_mark_past(struct graph *graph, vertex root, vertex floor, const vertex forbidden[2]);

static inline bool graph_is_marked(const struct graph *graph, vertex at)
{
    return graph->vertices[at].stamp == graph->stamp;
}

/* For each vertex, the latest source in its past. Sources are the vertices of `owner`, and
 * `source` itself. It is worked out as far as it is asked for. */
struct reach {
    int owner;
    vertex source;
    bool ignores_turns; /* it passes over the second cause of grants */
    GArray *latest;
};

struct reach reach_make(int owner, vertex source);
void reach_clear(struct reach *reach);

/* ALWAYS if there is none. */
vertex reach_latest(struct reach *reach, const struct graph *graph, vertex at);

#endif
