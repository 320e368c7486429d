// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm line;
    int left, right;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
    MPI_Cart_shift(MPI_COMM_WORLD, 0, 1, &left, &right); // wrong
    MPI_Cart_shift(line, 0, 1, &left, &right); // right
    MPI_Comm_free(&line);
    MPI_Finalize();
}
