// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Group all, some;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{1, 0, 1}}, &some); // wrong
    MPI_Group_range_incl(all, 1, (int[][3]){{1, 0, -1}}, &some); // right
    MPI_Group_free(&some);
    MPI_Group_free(&all);
    MPI_Finalize();
}
