/* ticket.h: a message or a process that a director keeps back. */
#ifndef MPISIM_TICKET_H
#define MPISIM_TICKET_H

#include "core/world/engine/operation.h"

struct ticket {
    struct operation *send; /* or NULL, for `process` at the checkpoint */
    struct process *process;
    int holds;
    vtime not_before;
    struct timer timer;
    GQueue *list;
    GList link;
};

/* Adds a ticket with no holds to the list. It keeps the send back; for a process, the caller
 * closes the checkpoint. */
struct ticket *ticket_new(GQueue *list, struct process *process, struct operation *send);

/* Drops a hold. After the last, the ticket lets go at time `at`, and frees itself. */
void ticket_release(struct world *world, struct ticket *ticket, vtime at);

/* Whether some ticket of the list still has a hold that keeps anything back. */
bool tickets_hold_back(const GQueue *list);

void tickets_clear(struct world *world, GQueue *list);

#endif
