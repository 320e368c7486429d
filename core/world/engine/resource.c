#include "core/world/engine/resource.h"

#include "core/world/stalls/polling.h"

static struct claim *claim_of(const GList *link)
{
    return link ? link->data : NULL;
}

static bool fits_holders(const struct claim *claim)
{
    const struct claim *holder = claim_of(claim->resource->holders.head);
    return !holder || (holder->shared && claim->shared && holder->family == claim->family);
}

static void grant(struct world *world, struct claim *claim)
{
    struct resource *resource = claim->resource;
    world_unschedule(world, &claim->timer);
    g_queue_unlink(&resource->waiting, &claim->link);
    if (!claim->brief)
        g_queue_push_tail_link(&resource->holders, &claim->link);
    resource->granted++;
    claim->operation->out_of_turn = NULL;
    claim->state = CLAIM_HELD;
    WORLD_NOTIFY(world, claim_changed, claim);
    claim->granted(world, claim);
}

static void grant_due(struct world *world, struct resource *resource)
{
    struct claim *claim;
    while ((claim = claim_of(resource->waiting.head)) && claim->turn <= resource->granted &&
           fits_holders(claim))
        grant(world, claim);
}

static void retry(struct world *world, struct timer *timer)
{
    grant_due(world, CONTAINER_OF(timer, struct claim, timer)->resource);
}

/* The queue's order is only a habit: a claim that no holder is in the way of must succeed. */
static void overtake(struct world *world, struct timer *timer)
{
    struct claim *claim = CONTAINER_OF(timer, struct claim, timer);
    struct resource *resource = claim->resource;
    if (!fits_holders(claim) || claim->operation->out_of_turn)
        return;
    grant(world, claim);
    grant_due(world, resource);
}

static int first_free_turn(const struct resource *resource)
{
    const struct claim *last = claim_of(resource->waiting.tail);
    int turn = resource->granted + (int)resource->waiting.length;
    if (!last || last->turn < turn)
        return turn;
    turn = resource->granted;
    for (const GList *link = resource->waiting.head; link && claim_of(link)->turn <= turn;
         link = link->next)
        turn = MAX(turn, claim_of(link)->turn + 1);
    return turn;
}

static int choose_turn(struct world *world, const struct claim *claim, int by_default)
{
    if (!world_wants(world, CHOICE_TURN))
        return by_default;
    struct choice choice = operation_choice(claim->operation, CHOICE_TURN);
    choice.options = &by_default;
    choice.option_count = 1;
    choice.answer = by_default;
    return world_choose(world, &choice);
}

static void arrive(struct world *world, struct timer *timer)
{
    struct claim *claim = CONTAINER_OF(timer, struct claim, timer);
    struct resource *resource = claim->resource;
    polling_stir(world, claim->thread);
    int by_default = first_free_turn(resource);
    claim->turn = choose_turn(world, claim, by_default);
    if (claim->turn == CHOICE_LATER) {
        world_postpone(world, timer);
        return;
    }
    claim->operation->out_of_turn = claim->turn > by_default ? claim : NULL;

    GList *before = resource->waiting.tail;
    while (before && claim_of(before)->turn > claim->turn)
        before = before->prev;
    g_queue_insert_after_link(&resource->waiting, before, &claim->link);
    if (before && claim->shared) {
        timer->fire = overtake;
        world_postpone(world, timer);
    }
    grant_due(world, resource);
}

void resource_note_in_vain(struct world *world, struct claim *claim, int family)
{
    claim->family = family;
    claim->state = CLAIM_IN_VAIN;
    WORLD_NOTIFY(world, claim_changed, claim);
}

void resource_recall(struct world *world)
{
    for (GList *link = world->postponed.head, *next; link; link = next) {
        struct timer *timer = link->data;
        next = link->next;
        if (timer->fire != arrive)
            continue;
        g_queue_delete_link(&world->postponed, link);
        world_schedule(world, timer, world->now);
    }
}

void resource_claim(struct world *world, struct resource *resource, struct claim *claim, vtime at)
{
    if (resource->serial == 0)
        resource->serial = ++world->resource_count;
    claim->resource = resource;
    claim->thread = claim->operation->thread;
    claim->link = (GList){.data = claim};
    claim->state = CLAIM_MADE;
    WORLD_NOTIFY(world, claim_changed, claim);
    claim->timer.fire = arrive;
    world_schedule(world, &claim->timer, at);
}

void resource_release(struct world *world, struct claim *claim, struct thread *thread)
{
    struct resource *resource = claim->resource;
    g_queue_unlink(&resource->holders, &claim->link);
    claim->thread = thread;
    claim->state = CLAIM_RELEASED;
    WORLD_NOTIFY(world, claim_changed, claim);

    struct claim *next = claim_of(resource->waiting.head);
    if (!next)
        return;
    world_unschedule(world, &next->timer);
    next->timer.fire = retry;
    world_schedule(world, &next->timer, thread->clock);
}

bool resource_waits_for_turn(const struct operation *operation)
{
    return operation->out_of_turn && fits_holders(operation->out_of_turn);
}

bool resource_any_waits_for_turn(const struct world *world)
{
    for (const struct operation *each = world->operations; each; each = each->next)
        if (resource_waits_for_turn(each))
            return true;
    return false;
}

void resource_awaited(const struct claim *claim, GArray *ids)
{
    for (const GList *link = claim->resource->holders.head; link; link = link->next)
        g_array_append_val(ids, claim_of(link)->thread->process->id);
}
