! ring.f90: the cost of the Fortran bindings, for any MPI. Usage: ring ROUNDS
program ring
  use mpi
  implicit none
  character(len=16) :: argument
  integer :: rank, ranks, rounds, round, received, total, requests(2), error

  call get_command_argument(1, argument)
  read (argument, *) rounds
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  total = 0
  do round = 1, rounds
    call MPI_Irecv(received, 1, MPI_INTEGER, modulo(rank - 1, ranks), 0, MPI_COMM_WORLD, &
                   requests(1), error)
    call MPI_Isend(rank, 1, MPI_INTEGER, modulo(rank + 1, ranks), 0, MPI_COMM_WORLD, &
                   requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    total = total + received
  end do
  if (rank == 0) print '(a, i0)', 'checksum ', total
  call MPI_Finalize(error)
end program
