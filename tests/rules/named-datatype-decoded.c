// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int integers, addresses, types, combiner;
    MPI_Type_get_envelope(MPI_INT, &integers, &addresses, &types, &combiner);
    if (combiner != MPI_COMBINER_NAMED) // right
        MPI_Type_get_contents(MPI_INT, 0, 0, 0, 0, 0, 0); // here
    MPI_Finalize();
}
