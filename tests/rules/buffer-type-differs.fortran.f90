! ranks: 1
program kinds
  implicit none
  include 'mpif.h'
  real, allocatable :: Values(:) ! wrong
  double precision, allocatable :: Values(:) ! right
  integer :: ierror

  call MPI_Init(ierror)
  allocate(Values(8))
  Values = 1
  call MPI_Bcast(Values(2), 2, MPI_DOUBLE_PRECISION, 0, & ! here
                 MPI_COMM_WORLD, ierror) ! here
  call MPI_Finalize(ierror)
end program
