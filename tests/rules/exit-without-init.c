// ranks: 2
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *rank = getenv("MPISIM_RANK");
    int idle = rank && strcmp(rank, "1") == 0;
    if (idle) // wrong
        return 0; // wrong
    MPI_Init(&argc, &argv);
    if (!idle)
        MPI_Barrier(MPI_COMM_SELF);
    MPI_Finalize(); // here
}
