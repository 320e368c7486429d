/* The program whose logs the target "director" steers. It meets each kind of choice. */
#include <mpi.h>

static void collect(void)
{
    int values[2], index, found;
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++)
        MPI_Recv(values, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i + 1, 1, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    MPI_Irecv(values, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, requests);
    MPI_Test(requests, &found, MPI_STATUS_IGNORE);
    MPI_Cancel(requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Comm copy;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int tag = 0; rank > 0 && tag < 2; tag++)
        MPI_Send(&rank, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
    if (rank == 0)
        collect();
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Bcast(&rank, 1, MPI_INT, 0, copy);
    MPI_Comm_free(&copy);
    return MPI_Finalize();
}
