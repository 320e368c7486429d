/* engine.h: the fence round SimGrid. No other module calls it.
 * SimGrid answers bad input with abort, exit or a segmentation fault; here those become errors.
 * It holds one platform in a process, for good, so the functions take no handle. */
#ifndef MPISIM_ENGINE_H
#define MPISIM_ENGINE_H

#include "core/world/network.h"

#include <glib.h>

struct engine_platform {
    const char *name;      /* for errors, which give a line of `xml` too */
    const char *xml;       /* with the prolog and DOCTYPE that SimGrid insists on */
    char *const *settings; /* SimGrid's, as "name:value"; NULL-terminated; later ones win */
    int settings_line;     /* for errors in them */
};

/* Loads the library, which takes some 15 ms, and then the platform. After a failure, no other
 * function of the engine may be called. */
bool engine_start(const struct engine_platform *platform, GError **error);

/* Hosts are numbered from 0 in the natural order of their names: n2 comes before n10. */
int engine_host_count(void);
const char *engine_host_name(int host);
double engine_host_flops(int host);

/* The sum of the links' latencies and the least of their bandwidths; false if there is no route. */
bool engine_route(int from_host, int to_host, struct route *route);

/* Actors are coroutines: one runs until it waits. */
struct actor;
typedef void actor_body(struct actor *self, void *data);

/* The body starts once the caller waits, or in engine_run. The struct lasts until that returns. */
struct actor *engine_actor_new(int host, actor_body *body, void *data);

/* Returns when every body has. It may be called again, with new actors. */
void engine_run(void);

/* Ends the actor's present or next wait. */
void engine_wake(struct actor *actor);
void engine_wait(struct actor *self);

/* SimGrid's own clock moves only while all actors wait, and only for the two calls below. */
double engine_seconds(void);

/* False if the time ran out. */
bool engine_wait_at_most(struct actor *self, double seconds);

/* A flow that competes with the others for its links. There must be a route. */
void engine_transfer(int from_host, int to_host, int64_t bytes);

#endif
