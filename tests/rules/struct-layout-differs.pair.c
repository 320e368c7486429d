// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    struct {
        int rank; // wrong
        double value;
        int rank; // right
    } own = {0}, best;
    MPI_Reduce(&own, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
