/* events.h: the one place where the simulator waits on descriptors. */
#ifndef MPISIM_EVENTS_H
#define MPISIM_EVENTS_H

#include "core/common/base.h"

/* Embed one in the state that it serves. `ready` is called once for each new arrival. */
struct event_source {
    int descriptor;
    void (*ready)(struct event_source *source);
};

struct events {
    int descriptor;
};

/* False with errno set. */
bool events_open(struct events *events);
void events_close(struct events *events);

bool events_add(struct events *events, struct event_source *source);

/* Removes the source and closes its descriptor, if it has one. */
void events_drop(struct events *events, struct event_source *source);

/* Serves all sources that are ready, waiting up to `timeout_ms` for the first. Returns how many. */
int events_serve(struct events *events, int timeout_ms);

/* Stops watching the descriptor, and leaves it open. */
void events_remove(struct events *events, const struct event_source *source);

/* events_serve with a short timeout, for a loop that waits for something. */
void events_await(struct events *events);

#endif
