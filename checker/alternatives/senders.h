/* senders.h: the other messages that the wildcard receives of one run could have taken. */
#ifndef MPISIM_SENDERS_H
#define MPISIM_SENDERS_H

#include "checker/order/event_log.h"

/* Operations of the event log. */
struct other_sender {
    int receive, send;
};

/* In order of the sends. `is_whole` says whether there can be no more. */
GArray *senders_find(const struct event_log *event_log, bool *is_whole);

#endif
