/* forking.h: a copy of the program that stays before its main, and forks ranks on request. */
#ifndef MPISIM_RANK_FORKING_H
#define MPISIM_RANK_FORKING_H

#include "core/wire/channel.h"

/* Returns only in each new rank, with the position of its lane. In a run that has a use for it, it
 * also sets `spare`: see core/wire/forking.h. */
uint64_t forking_serve(int socket, struct channel *channel, int *spare);

#endif
