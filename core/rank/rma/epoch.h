/* epoch.h: which calls a window's state allows (12.5). The checks return an MPI error class. */
#ifndef MPISIM_RANK_RMA_EPOCH_H
#define MPISIM_RANK_RMA_EPOCH_H

#include "core/rank/rma/win.h"

/* Refuses the bits of an `assert` argument that are not in `allowed`. */
int epoch_check_assertion(int assertion, int allowed);

/* Reports an open access epoch, or an open exposure epoch. */
int epoch_check_no_access(const struct win *win);
int epoch_check_no_exposure(const struct win *win);

/* Where an epoch of either kind began that is still open, or 0. */
site_id epoch_opened_at(const struct win *win);

/* Reports a call that belongs in an epoch that `opener` has not opened. */
int epoch_missing(const char *opener);

/* Admits a transfer to `rank`, which may be MPI_PROC_NULL. Gives its target, if it has one. */
int epoch_admit(struct win *win, int rank, bool has_request, struct target **target);

struct target *epoch_find_target(const struct win *win, int rank);
struct target *epoch_add_target(struct win *win, int rank);
void epoch_remove_target(struct win *win, struct target *target);

/* Ends the access epoch, and forgets its targets. */
void epoch_close(struct win *win);

/* Takes the lock on a new target, and blocks until it has it. */
void epoch_acquire(struct win *win, int rank, int lock_type, int assertion);

/* For MPI_Win_lock_all: takes every lock, if the run is steered that way. False if it is not. */
bool epoch_acquire_early(struct win *win);

#endif
