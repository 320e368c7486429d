/* routes.h: the routes that SimGrid has given in this process, since asking is slow. */
#ifndef MPISIM_ROUTES_H
#define MPISIM_ROUTES_H

#include "core/world/interface/network.h"

struct routes;

/* Free it with g_free. */
struct routes *routes_new(void);

/* False if there is none. The engine must have started. */
bool routes_find(struct routes *routes, int from_host, int to_host, struct route *route);

#endif
