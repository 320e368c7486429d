// ranks: 1
// expect: clean
/* The NaN leads to a second build, which has another path and time. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    printf("%s of %s %s, at %p: %f\n", argv[0], __DATE__, __TIME__, (void *)argv, NAN);
    MPI_Finalize();
}
