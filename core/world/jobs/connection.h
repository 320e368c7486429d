/* connection.h: spawning, ports and published names; see core/wire/connection.h. */
#ifndef MPISIM_WORLD_CONNECTION_H
#define MPISIM_WORLD_CONNECTION_H

#include "core/world/engine/resource.h"

entry_handler connection_commit;

/* The `detail` of such an operation. */
struct connection_request {
    char **words;
    struct claim claim; /* on the port or service, if its turn among others there matters */
    struct port *port;  /* at which a connect waits */
};

/* Each does one action with the entry's words, and returns false if they make no sense. Unless it
 * has to wait, it ends with connection_answer. */
typedef bool connection_action(struct world *world, struct operation *operation, char **words);
connection_action spawn_start, spawn_find_parent;
connection_action port_open, port_close, port_accept, port_connect;
connection_action service_publish, service_unpublish, service_look_up;

void connection_answer(struct world *world, struct operation *operation, int error);

/* For a deadlock report: who could end an accept or a connect. */
bool port_awaited(const struct world *world, const struct operation *operation, GArray *ids);

/* Makes world->ports, ->services and ->contested_names. */
void ports_start(struct world *world);

#endif
