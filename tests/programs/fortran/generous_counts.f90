! ranks: 1
! expect: receive-count-too-large
! The count of a receive exceeds its array or section, and the message fits (MPI 5.0, 3.3.1).
program generous_counts
  use mpi_f08
  implicit none
  real, asynchronous :: sent(4) = [1, 2, 3, 4], whole(4), wide(8) = 0
  real, allocatable, asynchronous :: block(:)
  type(MPI_Request) :: requests(3)
  integer :: i
  call MPI_Init()
  allocate(block(4))
  call MPI_Irecv(whole, 15, MPI_REAL, 0, 0, MPI_COMM_SELF, requests(1))
  call MPI_Irecv(wide(1::2), 15, MPI_REAL, 0, 0, MPI_COMM_SELF, requests(2))
  call MPI_Irecv(block, 15, MPI_REAL, 0, 0, MPI_COMM_SELF, requests(3))
  do i = 1, 3
    call MPI_Send(sent, 4, MPI_REAL, 0, 0, MPI_COMM_SELF)
  end do
  call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE)
  call MPI_Sendrecv(sent, 4, MPI_REAL, 0, 0, wide(2::2), 15, MPI_REAL, 0, 0, MPI_COMM_SELF, &
                    MPI_STATUS_IGNORE)
  if (any(whole /= sent) .or. any(block /= sent)) error stop
  if (any(wide(1::2) /= sent) .or. any(wide(2::2) /= sent)) error stop
  call MPI_Finalize()
end program
