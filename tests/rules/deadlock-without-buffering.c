// ranks: 4
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, out[64] = {0}, in[64];
    MPI_Comm all = MPI_COMM_WORLD;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(all, &rank);
    int peer = 1 - rank;
    if (rank < 2) {
        MPI_Send(out, 64, MPI_INT, peer, 7, all); // wrong
        MPI_Recv(in, 64, MPI_INT, peer, 7, all, MPI_STATUS_IGNORE); // wrong
        MPI_Sendrecv(out, 64, MPI_INT, peer, 7, in, 64, MPI_INT, peer, 7, all, // right
                     MPI_STATUS_IGNORE); // right
    }
    MPI_Barrier(all);
    MPI_Finalize();
}
