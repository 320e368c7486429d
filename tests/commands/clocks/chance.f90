program chance
  use mpi_f08
  implicit none
  integer :: date(8), before, after, rate
  real :: drawn, used
  call MPI_Init()
  call random_seed()
  call random_number(drawn)
  call system_clock(before, rate)
  call sleep(100)
  call system_clock(after)
  call cpu_time(used)
  call date_and_time(values=date)
  if ((after - before) / rate /= 100 .or. used > 1) error stop
  print *, 'drawn', drawn
  print *, 'date', date
  call MPI_Finalize()
end program
