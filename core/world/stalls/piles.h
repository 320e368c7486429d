/* piles.h: requests and communicators that pile up. MPI_Finalize reports all that are left, so
 * this is for runs that do not get there. */
#ifndef MPISIM_PILES_H
#define MPISIM_PILES_H

#include "core/world/engine/world.h"

/* The process holds `change` more of the communicators that it made at that site. */
void piles_count_communicators(struct world *world, struct process *process, site_id site,
                               int change);

/* The world has allocated one more operation. Gives up a run whose piles would fill the memory. */
void piles_count_operation(struct world *world);

/* Reports the piles of the processes that did not reach MPI_Finalize. */
void piles_report(struct world *world);

#endif
