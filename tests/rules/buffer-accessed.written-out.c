// ranks: 1
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    double halo[8], edge[8] = {1};
    FILE *checkpoint = fopen("checkpoint", "w");
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Irecv(halo, 8, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request); // here
    MPI_Send(edge, 8, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // right
    fwrite(halo, sizeof *halo, 8, checkpoint); // here
    MPI_Wait(&request, MPI_STATUS_IGNORE); // wrong
    fclose(checkpoint);
    MPI_Finalize();
}
