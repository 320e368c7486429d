/* actors.h: the driver of every run. Each process is a SimGrid actor, on its host, that takes that
 * process's turns. One actor at a time steps the world, until another's turn comes up. */
#ifndef MPISIM_ACTORS_H
#define MPISIM_ACTORS_H

#include "core/runtime/runtime.h"

struct flows;

/* The engine must have started before the first run. Its actors serve all later ones too. */
void actors_drive(struct flows *flows, struct stepper *stepper);

#endif
