// ranks: 2
#include <mpi.h>
#include <stdbool.h>

int main(int argc, char **argv)
{
    struct {
        bool failed;
        short level;
        long double sum;
    } own;
    MPI_Init(&argc, &argv);
    own = (typeof(own)){false, -258, 0}; // right
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Allreduce(MPI_IN_PLACE, &own.failed, 1, MPI_C_BOOL, MPI_LOR, comm); // here
    MPI_Allreduce(MPI_IN_PLACE, &own.level, 1, MPI_SHORT, MPI_MAX, comm); // here
    MPI_Allreduce(MPI_IN_PLACE, &own.sum, 1, MPI_LONG_DOUBLE, MPI_SUM, comm); // here
    MPI_Finalize();
}
