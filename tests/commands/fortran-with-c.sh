#!/bin/bash
# Handles, attributes and statuses cross between Fortran and C; a profiler sees `use mpi` calls.
cat >main.f90 <<'TEXT'
program mixed
  use mpi
  implicit none
  integer :: key, status(MPI_STATUS_SIZE), number = 5, ierror
  integer(MPI_ADDRESS_KIND) :: value
  logical :: found
  call MPI_Init(ierror)
  call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, key, 0_8, ierror)
  call MPI_Comm_set_attr(MPI_COMM_SELF, key, 41_8, ierror)
  call MPI_Sendrecv_replace(number, 1, MPI_INTEGER, 0, 9, 0, 9, MPI_COMM_SELF, status, ierror)
  call in_c(MPI_COMM_SELF, key, status, MPI_STATUS_IGNORE)
  call MPI_Comm_get_attr(MPI_COMM_SELF, key, value, found, ierror)
  print '(a, i0)', 'attribute ', value
  call MPI_Comm_free_keyval(key, ierror)
  call MPI_Bcast(number, 1, MPI_INTEGER, 0, MPI_COMM_SELF, ierror)
  call MPI_Finalize(ierror)
end program
TEXT
cat >profiler.f <<'TEXT'
      SUBROUTINE MPI_BCAST(BUF, COUNT, TYPE, ROOT, COMM, IERROR)
      INCLUDE 'mpif.h'
      INTEGER BUF(*), COUNT, TYPE, ROOT, COMM, IERROR
      PRINT '(A,I0)', 'broadcast of ', BUF(1)
      CALL PMPI_BCAST(BUF, COUNT, TYPE, ROOT, COMM, IERROR)
      END
TEXT
cat >part.c <<'TEXT'
#include <mpi.h>
#include <stdio.h>
void in_c_(MPI_Fint *comm, MPI_Fint *key, MPI_Fint *status, MPI_Fint *ignored)
{
    MPI_Aint *value;
    MPI_Status own;
    int found;
    MPI_Comm_get_attr(MPI_Comm_f2c(*comm), *key, &value, &found);
    MPI_Comm_set_attr(MPI_Comm_f2c(*comm), *key, (void *)(*value + 1));
    MPI_Status_f2c(status, &own);
    printf("tag %d, sentinel %d\n", own.MPI_TAG, ignored == MPI_F_STATUS_IGNORE);
}
TEXT
mpisim cc -c part.c
mpisim fc -O2 -o mixed main.f90 profiler.f part.o
mpisim run -n 1 ./mixed >output
diff - output <<'TEXT'
tag 9, sentinel 1
attribute 42
broadcast of 5
TEXT
