// ranks: 1
#include <mpi.h>

static int values[4], source[8];

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Request request;
    MPI_Irecv(values, 8, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // wrong
    MPI_Irecv(values, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // right
    MPI_Send(source, 5, MPI_INT, 0, 0, MPI_COMM_SELF); // wrong
    MPI_Send(source, 4, MPI_INT, 0, 0, MPI_COMM_SELF); // right
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
