// ranks: 1
#include <mpi.h>

static void start(const int *mine, int *all, MPI_Request *request)
{
    static const int starts[] = {0};
    int counts[] = {1}; // wrong
    static int counts[] = {1}; // right
    MPI_Comm self = MPI_COMM_SELF;
    MPI_Iallgatherv(mine, 1, MPI_INT, all, counts, starts, MPI_INT, self, request); // here
}

int main(int argc, char **argv)
{
    int all[1];
    MPI_Request request;
    MPI_Init(&argc, &argv);
    start(&argc, all, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // here
    MPI_Finalize();
}
