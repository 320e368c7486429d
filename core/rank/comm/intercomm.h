/* intercomm.h: joining two groups in an intercommunicator (MPI 5.0, 7.6.2). */
#ifndef MPISIM_INTERCOMM_H
#define MPISIM_INTERCOMM_H

#include "core/rank/p2p/transfer.h"

/* One group's half of an intercommunicator that is being made. */
struct bridge {
    struct comm *local;
    int leader;
    int error;            /* at the leader: why it cannot reach the other one */
    struct envelope peer; /* at the leader: the other one */
};

/* Collective over both groups: the leaders swap their groups, and each tells its own. They need no
 * communicator in common, only each other's process, and a key that no other pair is using. */
struct appointment {
    int process;
    uint64_t key;
};
int bridge_build_by_appointment(struct bridge bridge, struct appointment appointment,
                                struct comm **result);

#endif
