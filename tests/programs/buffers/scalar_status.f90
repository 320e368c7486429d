! ranks: 1
! expect: argument-too-small
program scalar_status
  implicit none
  include 'mpif.h'
  integer :: status, got, ierror
  call MPI_Init(ierror)
  call MPI_Recv(got, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, status, ierror) ! here
  call MPI_Finalize(ierror)
end program scalar_status
