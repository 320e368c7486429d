! Built with a vendor's mpifort, and with -DMPIF, -DMODULE or -DF08.
program bindings
#if defined F08
  use mpi_f08
#elif defined MODULE
  use mpi
#endif
  implicit none
#ifdef MPIF
  include 'mpif.h'
#endif
#ifdef F08
  type(MPI_Comm) :: copy
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status
  class(*), allocatable :: anything
#define SOURCE status%MPI_SOURCE
#else
  integer :: copy, requests(2), status(MPI_STATUS_SIZE)
#define SOURCE status(MPI_SOURCE)
#endif
  integer :: rank, total, got, key, which, length, ierror
  integer(MPI_ADDRESS_KIND) :: value
  character(MPI_MAX_OBJECT_NAME) :: name
  logical :: found

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  total = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  if (total /= 3) error stop 'MPI_IN_PLACE'

  requests(1) = MPI_REQUEST_NULL
  call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, requests(2), ierror)
  call MPI_Send(rank, 1, MPI_INTEGER, 1 - rank, 4, MPI_COMM_WORLD, ierror)
  call MPI_Waitany(2, requests, which, status, ierror)
  if (which /= 2 .or. SOURCE /= 1 - rank .or. requests(2) /= MPI_REQUEST_NULL) error stop 'status'
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)

  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, value, found, ierror)
  if (.not. found .or. value /= MPI_ANY_SOURCE) error stop 'predefined attribute'
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, value, ierror)
  call MPI_Comm_set_attr(MPI_COMM_SELF, key, 41_MPI_ADDRESS_KIND, ierror)
  call MPI_Comm_dup(MPI_COMM_SELF, copy, ierror)
  call MPI_Comm_get_attr(copy, key, value, found, ierror)
  if (value /= 41) error stop 'copied attribute'
  call MPI_Comm_free(copy, ierror)
  call MPI_Comm_free_keyval(key, ierror)

  call MPI_Comm_get_name(MPI_COMM_WORLD, name, length, ierror)
  if (name /= 'MPI_COMM_WORLD') error stop 'string'
#ifdef F08
  allocate (anything, source=MPI_COMM_SELF)
  if (storage_size(anything) /= 32) error stop 'class'
  call PMPI_Comm_size(MPI_COMM_SELF, length)
  if (length /= 1) error stop 'profiling name'
#endif
#ifndef MPIF
  call MPI_Sizeof(1d0, length, ierror)
  if (length /= 8) error stop 'MPI_Sizeof'
#endif
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierror) ! here
  call MPI_Finalize(ierror)
end program
