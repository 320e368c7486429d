! ranks: 24
! A corner is updated when both of its faces have come. At one step the faces are refined, and the
! loop over MPI_Waitsome's result updates the corner twice if they come in the same call.
program waitsome_pair
  use mpi
  implicit none
  integer, parameter :: steps = 200, refine_at = 163, refined_rank = 13, faces = 6
  integer :: rank, ranks, ierr, step, face, done, got, i, updates
  integer :: offsets(faces) = [1, -1, 3, -3, 7, -7]
  integer :: receives(faces), sends(faces), indices(faces)
  integer, asynchronous :: inbox(faces), outbox(faces)
  logical :: have(faces), fixed
  interface
    integer(4) function usleep(time) bind(c)
      integer(4), value :: time
    end function
  end interface

  fixed = command_argument_count() > 0
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierr)
  do step = 1, steps
    do face = 1, faces
      call MPI_Irecv(inbox(face), 1, MPI_INTEGER, modulo(rank - offsets(face), ranks), face, &
                     MPI_COMM_WORLD, receives(face), ierr)
    end do
    if (rank == refined_rank + 7) ierr = usleep(2000)
    do face = 1, faces
      outbox(face) = rank
      call MPI_Isend(outbox(face), 1, MPI_INTEGER, modulo(rank + offsets(face), ranks), face, &
                     MPI_COMM_WORLD, sends(face), ierr)
    end do
    have = .false.
    done = 0
    updates = 0
    do while (done < faces)
      call MPI_Waitsome(faces, receives, got, indices, MPI_STATUSES_IGNORE, ierr)
      have(indices(1:got)) = .true.
      done = done + got
      do i = 1, got
        if (indices(i) /= 1 .and. indices(i) /= faces) cycle
        if (have(1) .and. have(faces) .and. .not. (fixed .and. updates > 0)) updates = updates + 1
      end do
    end do
    if (step == refine_at .and. rank == refined_rank .and. updates /= 1) &
      call MPI_Abort(MPI_COMM_WORLD, 1, ierr)
    call MPI_Waitall(faces, sends, MPI_STATUSES_IGNORE, ierr)
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
  end do
  call MPI_Finalize(ierr)
end program
