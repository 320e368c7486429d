/* slowdown.h: a network that is slower than another for some hosts and links. */
#ifndef MPISIM_SLOWDOWN_H
#define MPISIM_SLOWDOWN_H

#include "core/world/engine/operation.h"

/* A host by name, or if that is NULL, the host of a rank of the first job. */
struct host_name {
    const char *name; /* interned */
    int rank;
};

struct slow_rule {
    double times;
    bool is_link;
    struct host_name ends[2]; /* a host has only the first */
    bool *applied;            /* set when it slows something */
};

struct slowdown {
    struct network network;
    struct network *inner;
    GArray *rules;
};

void slowdown_init(struct slowdown *slowdown);
void slowdown_clear(struct slowdown *slowdown);

/* Returns the network to use in place of `inner`. */
struct network *slowdown_wrap(struct slowdown *slowdown, struct network *inner);

#endif
