! ranks: 2
program wait_for_all
  implicit none
  include 'mpif.h'
  external MPI_Barrier
  integer :: ierror
  call MPI_Init(ierror)
  call MPI_Barrier(MPI_COMM_WORLD) ! wrong
  call MPI_Barrier(MPI_COMM_WORLD, ierror) ! right
  call MPI_Finalize(ierror)
end program
