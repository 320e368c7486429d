// ranks: 1
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int sent[2] = {1, 2}, received[4];
    MPI_Init(&argc, &argv);
    MPI_Sendrecv(sent, 2, MPI_INT, 0, 0, received, 4, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    printf("%d\n", received[3]); // wrong
    printf("%d\n", received[1]); // right
    MPI_Finalize();
}
