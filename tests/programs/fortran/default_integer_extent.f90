! ranks: 1
! expect: argument-too-small
program default_integer_extent
  implicit none
  include 'mpif.h'
  integer(MPI_ADDRESS_KIND) :: lower_bound
  integer :: extent, ierror
  call MPI_Init(ierror)
  call MPI_Type_get_extent(MPI_REAL, lower_bound, extent, ierror) ! here
  call MPI_Finalize(ierror)
end program default_integer_extent
