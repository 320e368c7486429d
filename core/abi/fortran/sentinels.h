/* sentinels.h: the common blocks behind Fortran's MPI_IN_PLACE and its kin.
 * A program defines them too, and the loader then gives the libraries the program's. */
#ifndef MPISIM_SENTINELS_H
#define MPISIM_SENTINELS_H

#include "core/common/base.h"

#include <mpi.h>

/* gfortran aligns a common block for the widest vectors, and the linker wants no less. */
#define COMMON_BLOCK EXPORT __attribute__((aligned(64)))

extern COMMON_BLOCK int mpisim_bottom_[1], mpisim_in_place_[1], mpisim_buffer_automatic_[1];
extern COMMON_BLOCK int mpisim_errcodes_ignore_[1], mpisim_unweighted_[1], mpisim_weights_empty_[1];
extern COMMON_BLOCK int mpisim_status_ignore_[MPI_F_STATUS_SIZE];
extern COMMON_BLOCK int mpisim_statuses_ignore_[MPI_F_STATUS_SIZE];
extern COMMON_BLOCK char mpisim_argv_null_[1], mpisim_argvs_null_[1];

#endif
