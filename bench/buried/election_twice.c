// ranks: 16
// Two races in a row. A lease is handed over only if a release overtakes a renewal, in one term.
// The hand-over then takes two acknowledgements, and trusts the old holder's to come first.
#include <mpi.h>
#include <unistd.h>

enum { TERMS = 90, CONTESTED = 58, HOLDER = 2, HEIR = 13, REPORT = 1, ACKNOWLEDGE };

static void hand_over(int rank, int is_careful)
{
    int first, second;
    if (rank == HOLDER || rank == HEIR) {
        usleep(rank == HEIR ? 30000 : 0);
        MPI_Send(&rank, 1, MPI_INT, 0, ACKNOWLEDGE, MPI_COMM_WORLD);
    } else if (rank == 0) {
        MPI_Recv(&first, 1, MPI_INT, is_careful ? HOLDER : MPI_ANY_SOURCE, ACKNOWLEDGE,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(&second, 1, MPI_INT, MPI_ANY_SOURCE, ACKNOWLEDGE, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (first != HOLDER)
            MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int term = 0; term < TERMS; term++) {
        int hands_over = 0, from;
        usleep(300 * rank);
        if (rank > 0)
            MPI_Send(&rank, 1, MPI_INT, 0, REPORT, MPI_COMM_WORLD);
        for (int i = 1, previous = 0; rank == 0 && i < size; i++, previous = from) {
            MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, REPORT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            hands_over |= term == CONTESTED && previous == HEIR && from == HOLDER;
        }
        MPI_Bcast(&hands_over, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (hands_over)
            hand_over(rank, argc > 1);
    }
    MPI_Finalize();
}
