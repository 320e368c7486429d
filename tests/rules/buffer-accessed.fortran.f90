! ranks: 1
program pending
  use mpi
  implicit none
  integer, asynchronous :: edge(4), ghost(4)
  integer :: request, ierror

  call MPI_Init(ierror)
  edge = 1
  call MPI_Irecv(ghost, 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, ierror)
  call MPI_Send(edge, 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, ierror)
  edge(1) = ghost(2) ! wrong
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  edge(1) = ghost(2) ! right
  print *, edge(1)
  call MPI_Finalize(ierror)
end program
