/* actors.h: the driver in which each process is a SimGrid actor, on its host, that takes that
 * process's turns. One actor holds the baton: it steps the world until another's turn comes up. */
#ifndef MPISIM_ACTORS_H
#define MPISIM_ACTORS_H

#include "core/sim/simulation.h"

struct flows;

struct actors {
    struct driver driver;
    struct flows *flows; /* NULL unless the network carries messages */
};

/* The engine must have started before the first run. */
struct actors actors_driver(struct flows *flows);

#endif
