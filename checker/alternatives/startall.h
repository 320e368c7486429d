/* startall.h: the orders of an MPI_Startall that could change what matches what. */
#ifndef MPISIM_STARTALL_H
#define MPISIM_STARTALL_H

#include "checker/order/history.h"

enum { STARTALL_ORDER_LIMIT = 40320 };

/* The requests of one call, in groups. Only within a group does their order matter. */
struct startall {
    int count;
    int *group;      /* of each request: the first request in it */
    uint64_t orders; /* above STARTALL_ORDER_LIMIT, only that there are more than that */
};

/* `choice` is the call's first, in a run that kept the order given. */
struct startall startall_study(const struct history *history, int choice);
void startall_clear(struct startall *startall);

/* The requests in the order with that number, of which 0 is the one given. The caller frees it. */
int *startall_order(const struct startall *startall, uint64_t number);

/* How many requests the call has. */
int startall_size(const struct event_log *event_log, int choice);

#endif
