// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double cells[8] = {0};
    int first = 2, last = 6;
    int count = first - last; // wrong
    int count = last - first; // right
    MPI_Sendrecv_replace(cells, count, MPI_DOUBLE, 0, 0, 0, 0, MPI_COMM_SELF, // here
                         MPI_STATUS_IGNORE);
    MPI_Finalize();
}
