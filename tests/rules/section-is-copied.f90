! ranks: 2
program share_edge
  use mpi
  implicit none
  real :: grid(4, 4) = 0
  integer :: request, ierror
  call MPI_Init(ierror)
  call MPI_Ibcast(grid(1, :), 4, MPI_REAL, 0, MPI_COMM_WORLD, request, ierror) ! wrong
  call MPI_Ibcast(grid(:, 1), 4, MPI_REAL, 0, MPI_COMM_WORLD, request, ierror) ! right
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  call MPI_Finalize(ierror)
end program
