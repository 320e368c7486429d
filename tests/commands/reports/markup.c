/* On 2 ranks: an error and a warning, with markup wherever a user's text can get into a report. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Comm named;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &named); /* </script><img src=x> ]]> <!-- */
    MPI_Comm_set_name(named, "<img src=x>&\"[a](b){0}\033[2J\xff");
    puts("</script><img src=x>");
    MPI_Comm_set_errhandler(named, MPI_ERRORS_RETURN);
    if (rank == 0)
        MPI_Send(&rank, 1, MPI_INT, 1, -5, named);
    MPI_Finalize();
    return 0;
}
