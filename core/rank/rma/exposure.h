/* exposure.h: this process's memory that others can reach through a window, and its own use of it.
 * Shared windows are left out: their members may order their loads and stores by means that MPI
 * does not see. */
#ifndef MPISIM_RANK_RMA_EXPOSURE_H
#define MPISIM_RANK_RMA_EXPOSURE_H

#include "core/rank/buffers/guard.h"
#include "core/rank/rma/win.h"

/* Checks the memory that the program offers. */
int exposure_check(void *base, MPI_Aint size);

void exposure_begin(struct win *win, void *base, MPI_Aint size);
/* Watches the parts of all members of a shared window. */
void exposure_share(struct win *win);

void exposure_end_all(struct win *win);

/* The same for a dynamic window, with a word to the simulator. They return an MPI error class. */
int exposure_attach(struct win *win, void *base, MPI_Aint size);
int exposure_detach(struct win *win, const void *base);

/* Reports a window whose memory was a local variable of a function that has returned. */
void exposure_check_alive(const struct win *win);

#endif
