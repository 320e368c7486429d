! ranks: 2
module mesh
  real :: volumes(8) = 0.5
end module

program total_volume
  use mesh
  use mpi_f08
  implicit none
  double precision :: total
  call MPI_Init()
  call MPI_Allreduce(sum(volumes), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD) ! wrong
  call MPI_Allreduce(sum(dble(volumes)), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD) ! right
  call MPI_Finalize()
end program
