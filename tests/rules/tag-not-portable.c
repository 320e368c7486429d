// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int step = 40, field = 3, value = 0;
    int tag = 1000 * step + field; // wrong
    int tag = 10 * (step % 100) + field; // right
    MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, tag, 0, tag, MPI_COMM_SELF, // here
                         MPI_STATUS_IGNORE);
    MPI_Finalize();
}
