/* network.h: what the state machine asks about the modelled cluster. */
#ifndef MPISIM_NETWORK_H
#define MPISIM_NETWORK_H

#include "core/common/base.h"

struct operation;
struct process;
struct world;

struct route {
    vtime latency;
    double ns_per_byte;
};

/* The data of a message, or a part of a collective's. */
struct network_transfer {
    const struct process *from, *to;
    int64_t bytes;
    vtime leaves; /* now or later */
    struct operation *operation;
    void (*arrives)(struct world *world, struct operation *operation, vtime at);
    vtime delay;    /* added to its arrival */
    int64_t rivals; /* about how many a step of its collective makes; 0 for a message */
};

struct network {
    /* The host of a process, which is numbered across all jobs. */
    int (*host_of)(struct network *network, int process);
    const char *(*host_name)(struct network *network, int host);
    double (*host_flops)(struct network *network, int host); /* in a second; may be NULL */

    /* False if the platform has no route between the hosts, which may be the same one. */
    bool (*route)(struct network *network, int from_host, int to_host, struct route *route);

    /* Optional: takes over the timing of data, and calls `arrives`, maybe at once. */
    void (*carry)(struct network *network, struct world *world,
                  const struct network_transfer *transfer);
};

#endif
