/* engine.h: SimGrid. No other module calls it.
 * It answers bad input with abort, exit or a segmentation fault, so whatever depends on a user's
 * platform is tried in a child process first.
 * It holds one platform in a process, for good, so the functions take no handle. */
#ifndef MPISIM_ENGINE_H
#define MPISIM_ENGINE_H

#include "core/world/interface/network.h"

#include <glib.h>

struct engine_platform {
    const char *name;      /* for errors, which give a line of `xml` too */
    const char *xml;       /* with the prolog and DOCTYPE that SimGrid insists on */
    char *const *settings; /* SimGrid's, as "name:value"; NULL-terminated; later ones win */
    int settings_line;     /* for errors in them; 0 if all are our own */
    bool trusted;          /* it is one of ours: it loads, and has every route */
    bool acknowledges;     /* a flow may need the way back too */
};

/* Loads the library, which takes some 15 ms, and then the platform. After a failure, only
 * engine_stop may be called. */
bool engine_start(const struct engine_platform *platform, GError **error);
void engine_stop(void);

/* Hosts are numbered from 0 in the natural order of their names: n2 comes before n10. */
int engine_host_count(void);
const char *engine_host_name(int host);
double engine_host_flops(int host);

enum { ENGINE_ROUTE_BATCH = 32 };

struct route_batch {
    int from_host, first_host, count;        /* the routes to so many hosts from the first on */
    struct route routes[ENGINE_ROUTE_BATCH]; /* with a latency of VTIME_NEVER where there is none */
};

/* For each, the sum of the links' latencies and the least of their bandwidths. False if SimGrid
 * failed on one of them, which is its other way of saying that there is none. */
bool engine_routes(struct route_batch *batch);

/* Actors are coroutines. Each calls its body once whenever it has been woken, and lasts as long as
 * the process. Other actors may run during each of the calls below. */
struct actor;
struct actor *engine_actor_new(int host, void (*body)(void *data), void *data);

/* The actor must have started on the body for its last wake-up. */
void engine_wake(struct actor *actor);

/* Runs the actors until every body has returned. */
void engine_run(void);

/* SimGrid's own clock moves only while all actors wait, and only for the calls below. */
double engine_seconds(void);

/* Waits for engine_signal, or at most so long if that is positive. False if the time ran out. */
bool engine_await_signal(double seconds);
void engine_signal(void);

/* A flow that competes with the others for its links. There must be a route. */
void engine_transfer(int from_host, int to_host, int64_t bytes);

#endif
