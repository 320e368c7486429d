// ranks: 2
// status: 3
// long: yes
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    long tries = 0;
    int found = 0;
    while (rank == 0 && !found) {
        MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE); // here
        tries++;
    }
    if (rank == 0)
        MPI_Recv(&tries, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) // right
        MPI_Send(&tries, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
