// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int limit = 1000, *tag_ub, found;
    MPI_Comm_set_attr(MPI_COMM_WORLD, MPI_TAG_UB, &limit); // wrong
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &tag_ub, &found); // right
    MPI_Finalize();
}
