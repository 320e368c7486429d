// ranks: 2
// expect: clean
// Sync, barrier and sync order a write before a read, on whichever thread they are made.
#include <assert.h>
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int rank, other;
    MPI_File file;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_open(MPI_COMM_WORLD, "ranks", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        MPI_File_write_at(file, rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
        MPI_File_sync(file);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_File_sync(file);
        MPI_File_read_at(file, 1 - rank, &other, 1, MPI_INT, MPI_STATUS_IGNORE);
        assert(other == 1 - rank);
    }
    MPI_File_close(&file);
    MPI_Finalize();
}
