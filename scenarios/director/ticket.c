#include "scenarios/director/ticket.h"

#include "core/world/interface/checkpoint.h"
#include "core/world/p2p/message.h"

static void ticket_free(struct world *world, struct ticket *ticket)
{
    world_unschedule(world, &ticket->timer);
    if (ticket->send)
        operation_drop(world, ticket->send);
    g_queue_unlink(ticket->list, &ticket->link);
    g_free(ticket);
}

static void let_go(struct world *world, struct timer *timer)
{
    struct ticket *ticket = CONTAINER_OF(timer, struct ticket, timer);
    if (ticket->send)
        message_release(world, ticket->send);
    else
        checkpoint_open(world, ticket->process);
    ticket_free(world, ticket);
}

struct ticket *ticket_new(GQueue *list, struct process *process, struct operation *send)
{
    struct ticket *ticket = g_new(struct ticket, 1);
    *ticket = (struct ticket){
        .send = send, .process = process, .timer.fire = let_go, .list = list, .link.data = ticket};
    g_queue_push_tail_link(list, &ticket->link);
    if (send) {
        operation_hold(send);
        send->held = true;
    }
    return ticket;
}

void ticket_release(struct world *world, struct ticket *ticket, vtime at)
{
    ticket->not_before = larger(ticket->not_before, at);
    if (--ticket->holds > 0)
        return;
    world_schedule(world, &ticket->timer, ticket->not_before);
    world_progress(world, ticket->not_before);
}

bool tickets_hold_back(const GQueue *list)
{
    for (const GList *link = list->head; link; link = link->next) {
        const struct ticket *ticket = link->data;
        if (ticket->holds > 0 && (!ticket->send || ticket->send->held))
            return true;
    }
    return false;
}

void tickets_clear(struct world *world, GQueue *list)
{
    while (list->head)
        ticket_free(world, list->head->data);
}
