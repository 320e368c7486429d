/* Correct programs whose real run differs from the simulated one, as by a clock or by chance. */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

/* The ids that mpisim shows lie above the kernel's. */
enum { MOST_REAL_ID = 1 << 22 };

int main(int argc, char **argv)
{
    int rank, sender, is_real = getpid() <= MOST_REAL_ID;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "named") == 0) {
        if (rank > 0)
            MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int source = 2; rank == 0 && source > 0; source--) {
            MPI_Recv(&sender, 1, MPI_INT, is_real ? source : MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            if (is_real && sender != source)
                MPI_Abort(MPI_COMM_WORLD, 1);
        }
    } else if (strcmp(argv[1], "absent") == 0) {
        MPI_Request request;
        if (rank == 1 + is_real)
            MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        if (rank == 0) {
            MPI_Irecv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
    } else if (rank == 0) {
        sleep(60);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
