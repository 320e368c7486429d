// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int width = 1; width <= 3; width++) {
        MPI_Datatype row;
        MPI_Type_contiguous(width, MPI_INT, &row); // here
        MPI_Type_free(&row); // right
    }
    MPI_Finalize();
}
