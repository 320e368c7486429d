// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double point[3] = {0};
    MPI_Datatype triple;
    MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
    MPI_Type_commit(&triple); // right
    MPI_Bcast(point, 1, triple, 0, MPI_COMM_WORLD); // here
    MPI_Type_free(&triple);
    MPI_Finalize();
}
