// ranks: 16
// Ranks append records to a file through its shared pointer. In one epoch rank 0 writes a header,
// which has to come first and does so only because the others are still computing.
#include <mpi.h>
#include <unistd.h>

enum { EPOCHS = 30, HEADER_IN = 22, HEADER = -1 };

int main(int argc, char **argv)
{
    int rank, size, first;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File_open(MPI_COMM_WORLD, "records", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_atomicity(file, 1);
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        if (rank == 0 && epoch == HEADER_IN)
            MPI_File_write_shared(file, &(int){HEADER}, 1, MPI_INT, MPI_STATUS_IGNORE);
        if (argc > 1)
            MPI_Barrier(MPI_COMM_WORLD);
        usleep(1000 * (rank + 1));
        MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_File_read_at(file, (MPI_Offset)sizeof(int) * HEADER_IN * size, &first, 1, MPI_INT,
                     MPI_STATUS_IGNORE);
    if (rank == 0 && first != HEADER)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_File_close(&file);
    MPI_Finalize();
}
