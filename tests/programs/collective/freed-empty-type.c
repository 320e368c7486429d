// ranks: 2
// mode: run
// expect: clean
// A persistent collective has blocks of an empty datatype, which is freed before the start.
#include <mpi.h>

enum { OTHERS = 8 };

int main(int argc, char **argv)
{
    int counts[] = {1, 1}, places[] = {0, 0}, out = 0, in = 0;
    MPI_Datatype empty, others[OTHERS];
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_Allgatherv_init(&out, 0, MPI_INT, &in, counts, places, empty, MPI_COMM_WORLD, MPI_INFO_NULL,
                        &request);
    MPI_Type_free(&empty);
    for (int i = 0; i < OTHERS; i++)
        MPI_Type_contiguous(1000, MPI_INT, &others[i]);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    for (int i = 0; i < OTHERS; i++)
        MPI_Type_free(&others[i]);
    return MPI_Finalize();
}
