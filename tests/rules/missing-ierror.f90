! ranks: 2
program total
  implicit none
  include 'mpif.h'
  integer :: one = 1, ranks, ierror
  call MPI_Init(ierror)
  call MPI_Allreduce(one, ranks, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD) ! wrong
  call MPI_Allreduce(one, ranks, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror) ! right
  call MPI_Finalize(ierror)
end program
