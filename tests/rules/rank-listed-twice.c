// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Group all, some;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_incl(all, 2, (int[]){1, 1}, &some); // wrong
    MPI_Group_incl(all, 2, (int[]){1, 0}, &some); // right
    MPI_Group_free(&some);
    MPI_Group_free(&all);
    MPI_Finalize();
}
