// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Datatype row;
    MPI_Type_contiguous_c(8, MPI_INT, &row);
    int combiner;
    int integers, addresses, types; // wrong
    MPI_Type_get_envelope(row, &integers, &addresses, &types, &combiner); // wrong
    MPI_Count integers, addresses, counts, types; // right
    MPI_Type_get_envelope_c(row, &integers, &addresses, &counts, &types, &combiner); // right
    MPI_Type_free(&row);
    MPI_Finalize();
}
