#include "scenarios/director/latch.h"

#include "core/world/interface/checkpoint.h"
#include "core/world/p2p/message.h"

static void latch_free(struct world *world, struct latch *latch)
{
    world_unschedule(world, &latch->timer);
    if (latch->send)
        operation_drop(world, latch->send);
    g_queue_unlink(latch->list, &latch->link);
    g_free(latch);
}

static void let_go(struct world *world, struct timer *timer)
{
    struct latch *latch = CONTAINER_OF(timer, struct latch, timer);
    if (latch->send)
        message_release(world, latch->send);
    else
        checkpoint_open(world, latch->thread);
    latch_free(world, latch);
}

struct latch *latch_new(GQueue *list, struct thread *thread, struct operation *send)
{
    struct latch *latch = g_new(struct latch, 1);
    *latch = (struct latch){
        .send = send, .thread = thread, .timer.fire = let_go, .list = list, .link.data = latch};
    g_queue_push_tail_link(list, &latch->link);
    if (send) {
        operation_hold(send);
        send->held = true;
    }
    return latch;
}

void latch_release(struct world *world, struct latch *latch, vtime at)
{
    latch->not_before = larger(latch->not_before, at);
    if (--latch->holds > 0)
        return;
    world_schedule(world, &latch->timer, latch->not_before);
    world_progress(world, latch->not_before);
}

bool latches_hold_back(const GQueue *list)
{
    for (const GList *link = list->head; link; link = link->next) {
        const struct latch *latch = link->data;
        if (latch->holds > 0 && (!latch->send || latch->send->held))
            return true;
    }
    return false;
}

void latches_clear(struct world *world, GQueue *list)
{
    while (list->head)
        latch_free(world, list->head->data);
}
