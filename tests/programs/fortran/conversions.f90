! ranks: 2
! mode: run
! expect: clean
! What the mpi module converts: strings, indices, logicals, handle arrays, sentinels and callbacks.
module callbacks
  use mpi
  implicit none
  integer :: deleted = 0, handled = 0
contains
  subroutine add_state(comm, keyval, state, value, copy, keep, ierror)
    integer :: comm, keyval, ierror
    integer(MPI_ADDRESS_KIND) :: state, value, copy
    logical :: keep
    copy = value + state
    keep = comm == MPI_COMM_SELF
    ierror = MPI_SUCCESS
  end subroutine

  subroutine note_deletion(comm, keyval, value, state, ierror)
    integer :: comm, keyval, value, state, ierror
    deleted = value + state
    ierror = MPI_SUCCESS
  end subroutine

  subroutine note_error(comm, code)
    integer :: comm, code
    if (comm == MPI_COMM_SELF) handled = code
  end subroutine

  subroutine append_digit(in, inout, count, datatype)
    integer :: count, datatype, in(count), inout(count)
    if (datatype == MPI_INTEGER) inout = 10 * in + inout
  end subroutine

  subroutine query(state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: status(MPI_STATUS_SIZE), ierror
    status(MPI_TAG) = int(state)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine release(state, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: ierror
    state = 0
    ierror = MPI_SUCCESS
  end subroutine
end module

program conversions
  use callbacks
  implicit none
  integer :: rank, ierror

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call strings()
  call attributes()
  call procedures()
  call requests()
  call addresses()
  call MPI_Finalize(ierror)
contains
  subroutine strings()
    character(len=8) :: text
    integer :: info, length
    logical :: found
    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, '  colour ', ' green  ', ierror)
    text = 'as given'
    call MPI_Info_get(info, 'shape', len(text), text, found, ierror)
    if (found .or. text /= 'as given') error stop 1
    length = 3
    call MPI_Info_get_string(info, 'colour', length, text, found, ierror)
    if (.not. found .or. text /= 'gre' .or. length /= 5) error stop 2
    call MPI_Info_free(info, ierror)
    call MPI_Comm_set_name(MPI_COMM_SELF, ' me  ', ierror)
    call MPI_Comm_get_name(MPI_COMM_SELF, text, length, ierror)
    if (info /= MPI_INFO_NULL .or. text /= ' me' .or. length /= 3) error stop 3
  end subroutine

  subroutine attributes()
    integer(MPI_ADDRESS_KIND), parameter :: large = 2_MPI_ADDRESS_KIND**40
    integer(MPI_ADDRESS_KIND) :: value
    integer :: key, old_key, copy
    logical :: found
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, found, ierror)
    if (.not. found .or. value /= 2**28 - 1) error stop 4
    call MPI_Comm_create_keyval(add_state, MPI_COMM_NULL_DELETE_FN, key, large, ierror)
    call MPI_Keyval_create(MPI_DUP_FN, note_deletion, old_key, 100, ierror)
    call MPI_Comm_set_attr(MPI_COMM_SELF, key, 7_MPI_ADDRESS_KIND, ierror)
    call MPI_Attr_put(MPI_COMM_SELF, old_key, -5, ierror)
    call MPI_Comm_dup(MPI_COMM_SELF, copy, ierror)
    call MPI_Comm_get_attr(copy, key, value, found, ierror)
    if (.not. found .or. value /= large + 7) error stop 5
    call MPI_Comm_get_attr(copy, old_key, value, found, ierror)
    call MPI_Comm_free(copy, ierror)
    if (value /= -5 .or. deleted /= 95) error stop 6
    call MPI_Comm_free_keyval(key, ierror)
    call MPI_Keyval_free(old_key, ierror)
  end subroutine

  subroutine procedures()
    integer :: op, handler, digits
    call MPI_Op_create(append_digit, .false., op, ierror)
    call MPI_Allreduce(rank + 1, digits, 1, MPI_INTEGER, op, MPI_COMM_WORLD, ierror)
    call MPI_Op_free(op, ierror)
    call MPI_Comm_create_errhandler(note_error, handler, ierror)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, handler, ierror)
    call MPI_Errhandler_free(handler, ierror)
    call MPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_OTHER, ierror)
    if (digits /= 12 .or. handled /= MPI_ERR_OTHER) error stop 7
  end subroutine

  subroutine requests()
    integer(MPI_ADDRESS_KIND), volatile :: state
    integer :: pending(20), status(MPI_STATUS_SIZE), index
    state = 42
    pending = MPI_REQUEST_NULL
    call MPI_Grequest_start(query, release, release, state, pending(17), ierror)
    call MPI_Grequest_complete(pending(17), ierror)
    call MPI_Waitany(20, pending, index, status, ierror)
    if (index /= 17 .or. status(MPI_TAG) /= 42 .or. state /= 0) error stop 8
    call MPI_Waitany(20, pending, index, MPI_STATUS_IGNORE, ierror)
    if (index /= MPI_UNDEFINED) error stop 9
  end subroutine

  subroutine addresses()
    integer :: number, both, bytes
    double precision :: fraction
    integer(MPI_ADDRESS_KIND) :: places(2)
    number = rank + 3
    fraction = rank + 0.5d0
    call MPI_Get_address(number, places(1), ierror)
    call MPI_Get_address(fraction, places(2), ierror)
    call MPI_Type_create_struct(2, [1, 1], places, [MPI_INTEGER, MPI_DOUBLE_PRECISION], both, ierror)
    call MPI_Type_commit(both, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, both, 1, MPI_COMM_WORLD, ierror)
    call MPI_Type_free(both, ierror)
    call MPI_Sizeof(fraction, bytes, ierror)
    if (number /= 4 .or. fraction /= 1.5d0 .or. bytes /= 8) error stop 10
  end subroutine
end program
