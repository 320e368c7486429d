! ranks: 32
! A monitor keeps the residuals of 12 iterations in a ring. Two groups of ranks iterate apart and
! meet every 16 iterations, so one can lap the other if a report of that is slow for long enough.
program ring_laps_slot
  use mpi_f08
  implicit none
  integer, parameter :: iterations = 96, meeting = 16
  integer :: rank, ranks, slots, it, due, report, slot
  integer :: owner(0:meeting - 1) = -1, filled(0:meeting - 1) = 0
  type(MPI_Comm) :: group

  slots = merge(meeting, 12, command_argument_count() > 0)
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call MPI_Comm_split(MPI_COMM_WORLD, merge(2, modulo(rank, 2), rank == 0), rank, group)
  do it = 0, iterations - 1
    if (rank > 0) then
      call MPI_Barrier(group)
      call MPI_Send(it, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD)
    end if
    do due = 1, merge(ranks - 1, 0, rank == 0)
      call MPI_Recv(report, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
      slot = modulo(report, slots)
      if (filled(slot) > 0 .and. owner(slot) /= report .and. report > 80) &
        call MPI_Abort(MPI_COMM_WORLD, 1)
      owner(slot) = report
      filled(slot) = modulo(filled(slot) + 1, ranks - 1)
    end do
    if (modulo(it + 1, meeting) == 0) call MPI_Barrier(MPI_COMM_WORLD)
  end do
  call MPI_Comm_free(group)
  call MPI_Finalize()
end program
