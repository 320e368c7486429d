// ranks: 2
// mode: explore
// expect: service-not-published
// The client only hopes that the server has published its name by now.
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    char port[MPI_MAX_PORT_NAME];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        MPI_Publish_name("ocean", MPI_INFO_NULL, port);
    } else {
        sleep(1);
        MPI_Lookup_name("ocean", MPI_INFO_NULL, port); // here
    }
    MPI_Finalize();
}
