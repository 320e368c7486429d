/* network.h: what the state machine asks about the modelled cluster. */
#ifndef MPISIM_NETWORK_H
#define MPISIM_NETWORK_H

#include "core/common/base.h"

struct operation;
struct world;

struct route {
    vtime latency;
    double ns_per_byte;
};

struct network {
    /* The host of a process, which is numbered across all jobs. */
    int (*host_of)(struct network *network, int process);
    const char *(*host_name)(struct network *network, int host);
    double (*host_flops)(struct network *network, int host); /* in a second; may be NULL */

    /* False if the platform has no route between the hosts, which may be the same one. */
    bool (*route)(struct network *network, int from_host, int to_host, struct route *route);

    /* Optional: takes over the timing of a message. The network then calls message_arrives. */
    void (*carry)(struct network *network, struct world *world, struct operation *send);
};

#endif
