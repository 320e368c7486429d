#include "checker/deadlock/forcing.h"

#include "checker/deadlock/mailbox.h"

static bool has_way_out(const struct replay_step *step)
{
    for (guint i = 0; step->rivals && i < step->rivals->len; i++) {
        const struct replay_operation *rival = step->rivals->pdata[i];
        if (rival->complete || rival->soft)
            return true;
    }
    return step->operation->soft;
}

struct replay_operation *forcing_find_goal(struct replay *replay)
{
    /* Both searches go on where they stopped, so that a long list is not read again each time. */
    for (guint left = replay->wildcards.length; left > 0; left--) {
        GList *link = g_queue_pop_head_link(&replay->wildcards);
        g_queue_push_tail_link(&replay->wildcards, link);
        struct replay_operation *receive = link->data;
        if (receive->partner && replay_has_offer(receive))
            return receive;
    }
    for (guint left = replay->threads->len; left > 0; left--) {
        const struct replay_thread *thread =
            replay->threads->pdata[replay->next_searched++ % replay->threads->len];
        if (thread->head && has_way_out(thread->head))
            return thread->head->operation;
    }
    return NULL;
}

/* A member that no MPI lets this one leave without, and that has not been posted; or -1. */
static int missing_need(const struct replay_operation *operation)
{
    struct replay_collective *collective = operation->collective;
    const struct communicator *communicator = collective->communicator;
    enum need need = operation->optional ? operation->need : NEED_ALL;
    for (guint i = 0; need == NEED_LISTED && i < operation->sources->len; i++) {
        int source = g_array_index(operation->sources, int, i);
        if (replay_first_missing(collective, source, source + 1) >= 0)
            return source;
    }
    struct members needed =
        order_needed(need, (struct seat){operation->member, collective->root, communicator->size,
                                         communicator->first_size});
    return replay_first_missing(collective, needed.first, needed.end);
}

/* What has to happen before the operation can complete; itself if it need not wait. */
static struct replay_operation *obstacle_to(struct replay_operation *operation)
{
    if (!operation->posted)
        return operation->thread->head->operation;
    if (operation->kind == OPERATION_COLLECTIVE) {
        int member = missing_need(operation);
        return member < 0 ? operation : operation->collective->members[member];
    }
    if (operation->kind == OPERATION_SEND && operation->optional)
        return operation;
    if (operation->open)
        return operation->blocker ? operation->blocker : operation->partner;
    for (guint i = 0; operation->causes && i < operation->causes->len; i++) {
        struct replay_operation *signal = replay_unraised(operation->causes->pdata[i]);
        if (signal)
            return signal;
    }
    return NULL;
}

struct replay_operation *forcing_find_next(const struct replay *replay,
                                           struct replay_operation *goal)
{
    struct replay_operation *at = goal;
    for (size_t steps = 0; at && steps <= replay->operation_count; steps++) {
        struct replay_operation *obstacle = obstacle_to(at);
        if (obstacle == at)
            return at;
        at = obstacle;
    }
    return NULL;
}
