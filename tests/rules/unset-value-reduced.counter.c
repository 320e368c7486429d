// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int hits, total;
    MPI_Init(&argc, &argv);
    hits = 0; // right
    for (int i = 0; i < 1000000; i++)
        hits += i % 3 != argc;
    MPI_Reduce(&hits, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
