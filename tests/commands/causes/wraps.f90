! A displacement that has passed the largest default integer.
program a
  use mpi
  integer :: e, c(2), d(2), big
  real(8), allocatable :: x(:), y(:)
  call MPI_Init(e)
  allocate(x(10), y(20)); x=0
  c = 10; big = 1100000000; d(1)=0; d(2) = big+big
  call MPI_Allgatherv(x, 10, MPI_DOUBLE_PRECISION, y, c, d, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, e)
  call MPI_Finalize(e)
end
