program spin
  use mpi_f08
  use iso_c_binding
  implicit none
  integer :: rank
  integer, asynchronous :: seen = 0, one = 1
  integer, pointer :: cell
  type(c_ptr) :: base
  type(MPI_Win) :: win
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Win_allocate(4_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, win)
  call MPI_Win_lock_all(0, win)
  do while (rank > 0 .and. seen == 0)
    call MPI_Fetch_and_op(one, seen, MPI_INTEGER, 0, 0_MPI_ADDRESS_KIND, MPI_NO_OP, win)
    call MPI_Win_flush(0, win)
  end do
  call MPI_Win_unlock_all(win)
  call MPI_Win_free(win)
  call MPI_Finalize()
end program
