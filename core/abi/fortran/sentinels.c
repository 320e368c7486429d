#include "core/abi/fortran/sentinels.h"

int mpisim_bottom_[1], mpisim_in_place_[1], mpisim_buffer_automatic_[1];
int mpisim_errcodes_ignore_[1], mpisim_unweighted_[1], mpisim_weights_empty_[1];
int mpisim_status_ignore_[MPI_F_STATUS_SIZE], mpisim_statuses_ignore_[MPI_F_STATUS_SIZE];
char mpisim_argv_null_[1], mpisim_argvs_null_[1];

/* How C code that was handed a Fortran status recognises them (MPI 5.0, 19.3.5). */
MPI_Fint *MPI_F_STATUS_IGNORE = mpisim_status_ignore_;
MPI_Fint *MPI_F_STATUSES_IGNORE = mpisim_statuses_ignore_;
MPI_F08_status *MPI_F08_STATUS_IGNORE = (MPI_F08_status *)mpisim_status_ignore_;
MPI_F08_status *MPI_F08_STATUSES_IGNORE = (MPI_F08_status *)mpisim_statuses_ignore_;
