// ranks: 1
// options: --no-watch-memory
// expect: buffer-freed, buffer-changed
/* A freed buffer does not explain the change of another operation's. */
#include <mpi.h>
#include <stdlib.h>

#define BOTH_FAULTS                                                                                \
    MPI_Issend(&sent, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);                              \
    sent++;                                                                                        \
    MPI_Recv(&got, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);                            \
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);                                                     \
    MPI_Isend(block, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[1]);                               \
    free(block);

int main(int argc, char **argv)
{
    int sent = 0, got, *block = calloc(1, sizeof *block);
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    BOTH_FAULTS // here
        MPI_Recv(&got, 1, MPI_INT, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
