/* finalize.h: MPI_Init and MPI_Finalize, which is collective over connected processes. */
#ifndef MPISIM_FINALIZE_H
#define MPISIM_FINALIZE_H

#include "core/world/engine/world.h"

entry_handler finalize_commit_init, finalize_commit;

/* Lets the job and those connected to it leave MPI_Finalize, if they are all in it. */
void finalize_if_ready(struct world *world, struct job *job);

#endif
