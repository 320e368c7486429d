! ranks: 2
! expect: clean
! A forked rank can open unit 6 on /dev/null.
program silenced_ranks
  use mpi
  implicit none
  integer :: rank, ierror
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  if (rank /= 0) open (unit=6, file='/dev/null', status='unknown')
  write (6, '(a,i0,a)') 'rank ', rank, ' speaks'
  call MPI_Finalize(ierror)
end program
