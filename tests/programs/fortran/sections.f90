! ranks: 2
! mode: run
! expect: clean
! Array sections in every way that mpi_f08 moves them: copied, laid out, and kept by a request.
program sections
  use mpi_f08
  implicit none
  type particle
    real :: mass
    integer :: id
  end type
  integer :: rank, peer, i
  integer, asynchronous :: grid(5, 6), fresh(5, 6), theirs(5, 6)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  peer = 1 - rank
  fresh = reshape([(100 * rank + i, i = 1, 30)], [5, 6])
  theirs = fresh + 100 * (peer - rank)
  call blocking()
  call nonblocking()
  call derived_datatype()
  call collectives()
  call components()
  grid = fresh
  call polymorphic(grid(:, 1))
  if (any(grid(:, 1) /= [1, fresh(2, 1), 3, fresh(4, 1), 5])) error stop 10
  call one_sided()
  call MPI_Finalize()
contains
  subroutine expect(wanted, code)
    integer, intent(in) :: wanted(5, 6), code
    if (any(grid /= wanted)) error stop code
  end subroutine

  subroutine blocking()
    integer :: wanted(5, 6)
    grid = fresh
    wanted = fresh
    wanted(5:1:-2, 2:3) = reshape(theirs(1, :), [3, 2])
    call MPI_Sendrecv(fresh(1, :), 6, MPI_INTEGER, peer, 0, grid(5:1:-2, 2:3), 6, MPI_INTEGER, &
                      peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call expect(wanted, 1)
  end subroutine

  ! The two sections interleave, and the message is shorter than the second.
  subroutine nonblocking()
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: statuses(2)
    integer :: wanted(5, 6)
    integer(MPI_COUNT_KIND) :: count
    grid = fresh
    wanted = fresh
    wanted(4, 1:4) = theirs(2, 1:4)
    call MPI_Irecv(grid(4, :), 6_MPI_COUNT_KIND, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Isend(grid(2, :), 4, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, requests(2))
    call MPI_Waitall(2, requests, statuses)
    call MPI_Get_count(statuses(1), MPI_INTEGER, count)
    if (count /= 4 .or. statuses(1)%MPI_SOURCE /= peer .or. any(requests /= MPI_REQUEST_NULL)) error stop 2
    call expect(wanted, 3)
  end subroutine

  subroutine derived_datatype()
    type(MPI_Datatype) :: every_other
    type(MPI_Request) :: request
    integer :: wanted(5, 6)
    grid = fresh
    wanted = fresh
    wanted(3, 1:5:2) = theirs(1:3, 1)
    call MPI_Type_vector(3, 1, 2, MPI_INTEGER, every_other)
    call MPI_Type_commit(every_other)
    call MPI_Irecv(grid(3, :), 1, every_other, peer, 0, MPI_COMM_WORLD, request)
    call MPI_Type_free(every_other)
    call MPI_Send(fresh, 3, MPI_INTEGER, peer, 0, MPI_COMM_WORLD)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(wanted, 4)
  end subroutine

  subroutine collectives()
    type(MPI_Request) :: request
    integer :: wanted(5, 6), round
    grid = fresh
    wanted = fresh
    wanted(2, :) = fresh(2, :) + theirs(2, :)
    call MPI_Iallreduce(MPI_IN_PLACE, grid(2, :), 6, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, request)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(wanted, 5)

    call MPI_Allreduce_init(grid(1, :), grid(5, :), 6, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, &
                            MPI_INFO_NULL, request)
    do round = 1, 2
      grid(1, :) = round
      call MPI_Start(request)
      call MPI_Wait(request, MPI_STATUS_IGNORE)
      if (any(grid(5, :) /= 2 * round)) error stop 6
    end do
    call MPI_Request_free(request)
  end subroutine

  subroutine components()
    type(particle), target :: particles(3)
    integer, pointer :: ids(:)
    character(len=3) :: words(4)
    particles = [(particle(0.5, 10 * rank + i), i = 1, 3)]
    call MPI_Allreduce(MPI_IN_PLACE, particles%id, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    ids => particles%id
    call MPI_Allreduce(MPI_IN_PLACE, ids, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    if (any(particles%id /= [24, 28, 32]) .or. any(particles%mass /= 0.5)) error stop 7
    words = merge('abc', 'xyz', rank == 0)
    call MPI_Bcast(words(1::2), 6, MPI_CHARACTER, 0, MPI_COMM_WORLD)
    if (words(3) /= 'abc' .or. words(2) /= merge('abc', 'xyz', rank == 0)) error stop 8
  end subroutine

  subroutine polymorphic(anything)
    class(*) :: anything(:)
    call MPI_Bcast(anything(1::2), 3, MPI_INTEGER, 0, MPI_COMM_WORLD)
  end subroutine

  subroutine one_sided()
    use, intrinsic :: iso_c_binding, only: c_ptr, c_f_pointer
    type(MPI_Win) :: window
    type(c_ptr) :: base
    integer, pointer, asynchronous :: cells(:)
    call MPI_Win_allocate(24_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, window)
    call c_f_pointer(base, cells, [6])
    call MPI_Win_fence(0, window)
    call MPI_Put(fresh(2, :), 6, MPI_INTEGER, peer, 0_MPI_ADDRESS_KIND, 6, MPI_INTEGER, window)
    call MPI_Win_fence(0, window)
    if (any(cells /= theirs(2, :))) error stop 9
    call MPI_Win_free(window)
  end subroutine
end program
