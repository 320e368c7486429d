// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm line;
    int neighbour;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &line); // wrong
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &line); // right
    MPI_Cart_rank(line, (int[]){-1}, &neighbour); // here
    MPI_Comm_free(&line);
    MPI_Finalize();
}
