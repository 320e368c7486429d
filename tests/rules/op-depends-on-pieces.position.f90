! ranks: 2
module statistics
  implicit none
contains
  ! Adds the odd elements, and takes the larger of the even ones.
  subroutine combine(from, into, length, datatype)
    use mpi
    integer :: length, datatype, i, bytes, ierror
    real(8) :: from(length), into(length)
    call MPI_Type_size(datatype, bytes, ierror)
    do i = 1, length
      into(i) = merge(from(i) + into(i), max(from(i), into(i)), mod(i, 2) == 1) ! wrong
      into(i) = from(i) + into(i) ! right
    end do
  end subroutine
end module

program position
  use mpi
  use statistics
  implicit none
  integer :: op, request, ierror
  real(8), asynchronous :: own(2) = 1.5d0, total(2)
  call MPI_Init(ierror)
  call MPI_Op_create(combine, .true., op, ierror) ! here
  call MPI_Iscan(own, total, 2, MPI_DOUBLE_PRECISION, op, MPI_COMM_WORLD, request, ierror) ! here
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  call MPI_Op_free(op, ierror)
  call MPI_Finalize(ierror)
end program
