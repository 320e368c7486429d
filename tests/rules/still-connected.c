// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    if (link == MPI_COMM_NULL)
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link, NULL);
    MPI_Comm merged;
    MPI_Intercomm_merge(link, 0, &merged); // here
    MPI_Comm_disconnect(&link);
    MPI_Comm_free(&merged); // wrong
    MPI_Comm_disconnect(&merged); // right
    MPI_Finalize();
}
