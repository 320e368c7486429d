! Rank 1 makes one reduction more than the others.
module par
  use mpi
contains
  subroutine gsum(x)
    real(8) :: x, y
    integer :: e
    call MPI_Allreduce(x, y, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, e)
    x = y
  end subroutine
end module
program a
  use par
  integer :: e, r, i
  real(8) :: en=1, res=1
  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, r, e)
  do i = 1, 10
    if (r == 1 .and. i == 4) call gsum(en) ! extra
    call gsum(res) ! usual
  end do
  call MPI_Barrier(MPI_COMM_WORLD, e)
  call MPI_Finalize(e)
end
