/* Prints the local variable that its argument names. Only "meant" has been set. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    unsigned count, mask = 0xaaaaaaaa, common;
    size_t bytes;
    double sum, missing, largest;
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "decimal") == 0)
        printf("%u\n", ++count); /* decimal */
    if (strcmp(argv[1], "hexadecimal") == 0)
        printf("%x\n", ++count); /* hexadecimal */
    if (strcmp(argv[1], "real") == 0)
        printf("%g\n", sum + argc); /* real */
    if (strcmp(argv[1], "wide") == 0)
        printf("%zu\n", ++bytes);
    if (strcmp(argv[1], "meant") == 0) {
        memset(&missing, 0xff, sizeof missing);
        MPI_Allreduce(&mask, &common, 1, MPI_UNSIGNED, MPI_BAND, MPI_COMM_WORLD);
        MPI_Allreduce(&missing, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        printf("%u %x %g\n", common, common, largest);
    }
    return MPI_Finalize();
}
