// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double mine[3] = {1, 2, 3}, sum[3];
    MPI_Datatype point;
    MPI_Type_contiguous(3, MPI_DOUBLE, &point);
    MPI_Type_commit(&point);
    MPI_Allreduce(mine, sum, 1, point, MPI_SUM, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(mine, sum, 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); // right
    MPI_Type_free(&point);
    MPI_Finalize();
}
