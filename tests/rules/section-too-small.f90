! ranks: 1
program send_odd
  use mpi_f08
  implicit none
  real, asynchronous :: values(8) = 0
  real :: odd(8)
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Isend(values(1::2), 8, MPI_REAL, 0, 0, MPI_COMM_SELF, request) ! wrong
  call MPI_Isend(values(1::2), 4, MPI_REAL, 0, 0, MPI_COMM_SELF, request) ! right
  call MPI_Recv(odd, 8, MPI_REAL, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Finalize()
end program
