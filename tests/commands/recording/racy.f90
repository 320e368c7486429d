! Rank 0 prints the order in which messages came, through both Fortran modules.
subroutine with_integers(rank)
    use mpi
    implicit none
    integer :: rank, i, sender, error, status(MPI_STATUS_SIZE)
    logical :: flag
    if (rank > 0) then
        call MPI_Send(rank, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, error)
        return
    end if
    call MPI_Recv(sender, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    print *, "received", sender
    do i = 1, 2
        flag = .false.
        do while (.not. flag)
            call MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, flag, status, error)
        end do
        call MPI_Recv(sender, 1, MPI_INTEGER, status(MPI_SOURCE), 0, MPI_COMM_WORLD, status, error)
        print *, "probed", sender
    end do
end subroutine

program racy
    use mpi_f08
    implicit none
    integer :: rank, i, index
    integer, asynchronous :: senders(3)
    type(MPI_Request) :: requests(3)
    type(MPI_Status) :: status
    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call with_integers(rank)
    if (rank > 0) then
        call MPI_Send(rank, 1, MPI_INTEGER, 0, 1, MPI_COMM_WORLD)
    else
        do i = 1, 3
            call MPI_Irecv(senders(i), 1, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(i))
        end do
        do i = 1, 3
            call MPI_Waitany(3, requests, index, status)
            print *, "completed", status%MPI_SOURCE
        end do
    end if
    call MPI_Finalize()
end program
