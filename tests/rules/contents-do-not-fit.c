// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Datatype column, old;
    MPI_Type_vector(4, 1, 4, MPI_INT, &column);
    int integers[3];
    MPI_Type_get_contents(column, 2, 0, 1, integers, 0, &old); // wrong
    MPI_Type_get_contents(column, 3, 0, 1, integers, 0, &old); // right
    MPI_Type_free(&column);
    MPI_Finalize();
}
