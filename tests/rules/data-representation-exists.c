// ranks: 1
#include <mpi.h>

static int extent_of(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    MPI_Aint lb;
    return MPI_Type_get_extent(type, &lb, extent);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Register_datarep("native", 0, 0, extent_of, 0); // wrong
    MPI_Register_datarep("plain", 0, 0, extent_of, 0); // right
    MPI_Finalize();
}
