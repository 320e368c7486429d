! ranks: 2
! expect: clean
! Integers that are carved out of a work array of reals are integers to MPI.
program work_array
  implicit none
  include 'mpif.h'
  double precision :: work(100)
  integer :: ierror
  call MPI_Init(ierror)
  work = 0
  call share_indices(work(51), 10)
  call MPI_Finalize(ierror)
end program work_array

subroutine share_indices(indices, n)
  implicit none
  include 'mpif.h'
  integer :: n, indices(n), ierror
  call MPI_Bcast(indices, n, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
end subroutine share_indices
