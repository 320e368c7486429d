#!/usr/bin/env bash
# Has the mpisim on the PATH use each kind of file that is installed with it.
cat >sum.c <<'END'
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank, sum;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("C %d\n", sum);
    return MPI_Finalize();
}
END
cat >sum.f90 <<'END'
program total
  use mpi_f08
  integer :: rank, sum
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Reduce(rank, sum, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD)
  if (rank == 0) print '(a, i0)', 'Fortran ', sum
  call MPI_Finalize()
end program
END
cat >sum.lua <<'END'
ranks(4, function(world)
  local sum = world:allreduce(world.rank)
  if world.rank == 0 then print("Lua " .. sum) end
end)
END

mpisim run -n 4 --model mpich --platform torus sum.c >out.txt
mpisim run -n 4 sum.f90 >>out.txt
mpisim run sum.lua >>out.txt
printf '%s 6\n' C Fortran Lua | diff - out.txt
mpisim run cached-communicator.lua
