// ranks: 2
#include <mpi.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct sockaddr_un address = {AF_UNIX, "door"};
    int end = socket(AF_UNIX, SOCK_STREAM, 0);
    if (rank == 0 && bind(end, (struct sockaddr *)&address, sizeof address) == 0)
        listen(end, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1 && connect(end, (struct sockaddr *)&address, sizeof address) == 0)
        unlink(address.sun_path);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) // right
        end = accept(end, NULL, NULL); // right
    close(end); // wrong
    MPI_Comm link;
    MPI_Comm_join(end, &link); // here
    MPI_Comm_disconnect(&link);
    MPI_Finalize();
}
