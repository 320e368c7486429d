#include "checker/buffering/relief.h"

static bool has_way_out(const struct step *step)
{
    for (guint i = 0; step->rivals && i < step->rivals->len; i++) {
        const struct mirror *rival = step->rivals->pdata[i];
        if (rival->complete || rival->soft)
            return true;
    }
    return step->mirror->soft;
}

struct mirror *relief_find_tempted(struct shadow *shadow)
{
    /* Both searches go on where they stopped, so that a long list is not read again each time. */
    for (guint left = shadow->wildcards.length; left > 0; left--) {
        GList *link = g_queue_pop_head_link(&shadow->wildcards);
        g_queue_push_tail_link(&shadow->wildcards, link);
        struct mirror *receive = link->data;
        if (receive->partner && postbox_has_offer(receive->postbox, receive->tag))
            return receive;
    }
    for (guint left = shadow->threads->len; left > 0; left--) {
        const struct shadow_thread *thread =
            shadow->threads->pdata[shadow->next_searched++ % shadow->threads->len];
        if (thread->head && has_way_out(thread->head))
            return thread->head->mirror;
    }
    return NULL;
}

static bool is_posted(const struct gathering *gathering, int member)
{
    return gathering->members[member] && gathering->members[member]->posted;
}

static int first_missing_between(const struct gathering *gathering, int first, int end)
{
    for (int member = MAX(first, gathering->first_missing); member < end; member++)
        if (!is_posted(gathering, member))
            return member;
    return -1;
}

/* A member that no MPI lets this one leave without, and that has not been posted; or -1. */
static int missing_need(const struct mirror *mirror)
{
    struct gathering *gathering = mirror->gathering;
    const struct communicator *communicator = gathering->communicator;
    int first = gathering_first_missing(gathering);
    switch (mirror->optional ? mirror->need : NEED_ALL) {
    case NEED_ALL:
        return first;
    case NEED_ROOT:
        return is_posted(gathering, gathering->root) ? -1 : gathering->root;
    case NEED_LOWER:
        return first < mirror->member ? first : -1;
    case NEED_REMOTE:
        return mirror->member < communicator->first_size
                   ? first_missing_between(gathering, communicator->first_size, communicator->size)
                   : first_missing_between(gathering, 0, communicator->first_size);
    case NEED_LISTED:
        for (guint i = 0; i < mirror->sources->len; i++)
            if (!is_posted(gathering, g_array_index(mirror->sources, int, i)))
                return g_array_index(mirror->sources, int, i);
        return -1;
    default:
        return -1;
    }
}

/* What has to happen before the operation can complete; itself if it need not wait. */
static struct mirror *obstacle_to(struct mirror *mirror)
{
    if (!mirror->posted)
        return mirror->thread->head->mirror;
    if (mirror->gathering) {
        int member = missing_need(mirror);
        return member < 0 ? mirror : mirror->gathering->members[member];
    }
    if (mirror->kind == OPERATION_SEND && mirror->optional)
        return mirror;
    return mirror->blocker ? mirror->blocker : mirror->partner;
}

struct mirror *relief_find_victim(const struct shadow *shadow, struct mirror *goal)
{
    struct mirror *at = goal;
    for (size_t steps = 0; at && steps <= shadow->mirror_count; steps++) {
        struct mirror *obstacle = obstacle_to(at);
        if (obstacle == at)
            return at;
        at = obstacle;
    }
    return NULL;
}
