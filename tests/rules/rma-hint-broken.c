// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, *memory;
    MPI_Info info;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Info_create(&info);
    MPI_Info_set(info, "same_size", "true"); // wrong
    MPI_Info_set(info, "same_disp_unit", "true");
    MPI_Win_allocate(rank == 0 ? 64 : 0, 4, info, MPI_COMM_WORLD, &memory, &win); // here
    MPI_Win_free(&win);
    MPI_Info_free(&info);
    MPI_Finalize();
}
