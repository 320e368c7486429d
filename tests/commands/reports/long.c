/* Over a million events, with a leak in the part that would be dropped first. */
#include <mpi.h>

enum { ROUNDS = 240000 };

int main(int argc, char **argv)
{
    MPI_Comm leaked;
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    for (int round = 0; round < ROUNDS; round++) {
        if (round == 5000)
            MPI_Comm_dup(MPI_COMM_WORLD, &leaked);
        MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
        MPI_Isend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
    return 0;
}
