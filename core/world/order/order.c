#include "core/world/order/order.h"

#include "core/world/engine/world.h"
#include "core/world/order/clock.h"

struct members order_needed(enum need need, struct seat seat)
{
    switch (need) {
    case NEED_ROOT:
        return (struct members){seat.root, seat.root + 1};
    case NEED_ALL:
        return (struct members){0, seat.size};
    case NEED_LOWER:
        return (struct members){0, MIN(seat.member, seat.first_size)};
    case NEED_REMOTE:
        return seat.member < seat.first_size ? (struct members){seat.first_size, seat.size}
                                             : (struct members){0, seat.first_size};
    default:
        return (struct members){0, 0};
    }
}

void signal_raise(struct world *world, struct thread *thread, struct signal *signal, enum edge edge)
{
    if (signal->serial == 0)
        signal->serial = ++world->resource_count;
    WORLD_NOTIFY(world, raised, thread, signal, edge);
}

void signal_depend(struct world *world, struct operation *operation, struct signal *signal,
                   enum edge edge)
{
    if (signal->serial != 0)
        WORLD_NOTIFY(world, depends, operation, signal, edge);
}

void signal_show(struct world *world, struct thread *thread, struct signal *signal)
{
    WORLD_NOTIFY(world, may_see, thread, signal);
}

void signal_follow(struct world *world, struct thread *thread, struct signal *signal)
{
    WORLD_NOTIFY(world, follows, thread, signal);
}

void signal_once(struct world *world, struct thread *thread, struct operation *operation,
                 enum edge edge)
{
    struct signal signal = {0};
    signal_raise(world, thread, &signal, edge);
    signal_depend(world, operation, &signal, edge);
    signal_clear(&signal);
}

void signal_clear(struct signal *signal)
{
    clock_clear(&signal->clock);
}
