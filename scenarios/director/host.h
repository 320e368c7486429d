/* host.h: the functions and facts that the director's Lua code gets from the simulator. */
#ifndef MPISIM_HOST_H
#define MPISIM_HOST_H

#include "scenarios/director/director.h"

/* Pushes them as a table. Its functions note their wishes in director->order. */
void host_push(struct director *director);

#endif
