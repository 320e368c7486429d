// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int values[8] = {0};
    MPI_Datatype pairs;
    MPI_Type_vector(3, 2, 1, MPI_INT, &pairs); // wrong
    MPI_Type_vector(3, 2, 3, MPI_INT, &pairs); // right
    MPI_Type_commit(&pairs);
    int sent[6] = {1, 2, 3, 4, 5, 6};
    MPI_Sendrecv(sent, 6, MPI_INT, 0, 0, values, 1, pairs, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); // here
    MPI_Type_free(&pairs);
    MPI_Finalize();
}
