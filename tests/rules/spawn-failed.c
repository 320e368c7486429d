// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const char *worker = "no-such-worker"; // wrong
    const char *worker = argv[0]; // right
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    if (link == MPI_COMM_NULL)
        MPI_Comm_spawn(worker, MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link, NULL); // here
    MPI_Comm_disconnect(&link);
    MPI_Finalize();
}
