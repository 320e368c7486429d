! ranks: 2
program verdict
  use mpi
  implicit none
  integer :: rank, ierror
  logical :: is_valid, all_valid
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  is_valid = .true. ! right
  if (rank == 0) is_valid = command_argument_count() == 0
  call MPI_Allreduce(is_valid, all_valid, 1, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD, ierror) ! here
  call MPI_Finalize(ierror)
end program
