// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Group all, some;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_incl(all, 1, (int[]){0}, &some); // wrong
    MPI_Group_incl(all, 1, &rank, &some); // right
    MPI_Comm comm;
    MPI_Comm_create_from_group(some, "solo", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm); // here
    MPI_Comm_free(&comm);
    MPI_Group_free(&some);
    MPI_Group_free(&all);
    MPI_Finalize();
}
