! ranks: 2
! expect: buffer-accessed
! The result of the first of many gets is read before the fence.
program long_epoch
  use mpi_f08
  implicit none
  integer, parameter :: n = 5000
  integer, asynchronous :: cells(n), copies(n)
  integer :: rank, i
  type(MPI_Win) :: win
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  cells = 1
  call MPI_Win_create(cells, 4_MPI_ADDRESS_KIND * n, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
  call MPI_Win_fence(0, win)
  do i = 1, n
    call MPI_Get(copies(i), 1, MPI_INTEGER, 1 - rank, int(i - 1, MPI_ADDRESS_KIND), 1, MPI_INTEGER, win)
  end do
  if (copies(1) < 0) stop 1
  call MPI_Win_fence(0, win)
  if (any(copies /= 1)) stop 1
  call MPI_Win_free(win)
  call MPI_Finalize()
end program
