// ranks: 2
// expect: clean
// A partition of no elements arrives when the sender's partitions that it overlaps are ready.
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, data, arrived;
    MPI_Request request;
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Comm_rank(comm, &rank);
    if (rank == 0)
        MPI_Psend_init(&data, 3, 0, MPI_INT, 1, 0, comm, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(&data, 2, 0, MPI_INT, 0, 0, comm, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    for (int ready = 0; ready < 3; ready++) {
        for (int i = 0; rank == 1 && i < 2; i++) {
            do
                MPI_Parrived(request, i, &arrived);
            while (!arrived && ready >= i + 2);
            assert(arrived == (ready >= i + 2));
        }
        MPI_Barrier(comm);
        if (rank == 0)
            MPI_Pready(ready, request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    MPI_Finalize();
}
