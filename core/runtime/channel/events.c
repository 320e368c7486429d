#include "core/runtime/channel/events.h"

#include <sys/epoll.h>
#include <unistd.h>

enum { BATCH = 128, TIMEOUT_MS = 10 };

bool events_open(struct events *events)
{
    events->descriptor = epoll_create1(EPOLL_CLOEXEC);
    return events->descriptor >= 0;
}

void events_close(struct events *events)
{
    close(events->descriptor);
}

bool events_add(struct events *events, struct event_source *source)
{
    struct epoll_event event = {.events = EPOLLIN | EPOLLET, .data.ptr = source};
    return epoll_ctl(events->descriptor, EPOLL_CTL_ADD, source->descriptor, &event) == 0;
}

void events_remove(struct events *events, const struct event_source *source)
{
    epoll_ctl(events->descriptor, EPOLL_CTL_DEL, source->descriptor, NULL);
}

void events_drop(struct events *events, struct event_source *source)
{
    if (source->descriptor < 0)
        return;
    events_remove(events, source);
    close(source->descriptor);
    source->descriptor = -1;
}

int events_serve(struct events *events, int timeout_ms)
{
    int served = 0, count;
    do {
        struct epoll_event ready[BATCH];
        count = epoll_wait(events->descriptor, ready, BATCH, served > 0 ? 0 : timeout_ms);
        for (int i = 0; i < count; i++, served++) {
            struct event_source *source = ready[i].data.ptr;
            if (source->descriptor >= 0)
                source->ready(source);
        }
    } while (count == BATCH);
    return served;
}

void events_await(struct events *events)
{
    events_serve(events, TIMEOUT_MS);
}
