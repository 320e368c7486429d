// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; rank == 1 && i < 2; i++)
        MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
#pragma omp parallel num_threads(2)
    if (rank == 0) {
        int item;
        MPI_Status status;
        MPI_Message message; // right
        MPI_Probe(1, 0, MPI_COMM_WORLD, &status); // wrong
        MPI_Recv(&item, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &status); // wrong
        MPI_Mprobe(1, 0, MPI_COMM_WORLD, &message, &status); // right
        MPI_Mrecv(&item, 1, MPI_INT, &message, &status); // right
    }
    MPI_Finalize();
}
