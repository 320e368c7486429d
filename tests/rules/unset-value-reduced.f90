! ranks: 2
program misfits
  use mpi
  implicit none
  integer :: rank, ierror
  real(8) :: mine, total
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  mine = 0 ! right
  if (rank == 0) mine = 1
  call MPI_Allreduce(mine, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror) ! here
  call MPI_Finalize(ierror)
end program
