// ranks: 32
// The first two ranks to report are paired to swap their load, and the lower one should send first.
// At one step the test for that is wrong for ranks that are far apart, and both send.
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

enum { STEPS = 80, REGRID_AT = 66, FAR = 24, CELLS = 4096 };

static void swap(int partner, int sends_first)
{
    static double out[CELLS], in[CELLS];
    if (sends_first)
        MPI_Send(out, CELLS, MPI_DOUBLE, partner, 1, MPI_COMM_WORLD);
    MPI_Recv(in, CELLS, MPI_DOUBLE, partner, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (!sends_first)
        MPI_Send(out, CELLS, MPI_DOUBLE, partner, 1, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < STEPS; step++) {
        int pair[2], other;
        usleep(100 * rank);
        if (rank > 0)
            MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 0; rank == 0 && i < size - 1; i++)
            MPI_Recv(i < 2 ? &pair[i] : &other, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        MPI_Bcast(pair, 2, MPI_INT, 0, MPI_COMM_WORLD);
        int partner = pair[0] + pair[1] - rank;
        int confused = argc == 1 && step == REGRID_AT && abs(pair[0] - pair[1]) > FAR;
        if (rank == pair[0] || rank == pair[1])
            swap(partner, rank < partner || confused);
    }
    MPI_Finalize();
}
