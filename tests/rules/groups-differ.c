// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Group all, some;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_incl(all, 2, (int[]){rank, 1 - rank}, &some); // wrong
    MPI_Group_incl(all, 2, (int[]){1, 0}, &some); // right
    MPI_Comm comm;
    MPI_Comm_create(MPI_COMM_WORLD, some, &comm); // here
    MPI_Comm_free(&comm);
    MPI_Group_free(&some);
    MPI_Group_free(&all);
    MPI_Finalize();
}
