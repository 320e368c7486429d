// ranks: 2
// mode: run
// expect: rma-conflict, rma-local-conflict, file-access-conflict
// Columns that interleave without a shared byte, so many that the first ones are indexed run by
// run. Only the one element that is then reached twice races, in a window and in a file.
#include <mpi.h>

enum { ROWS = 5, COLUMNS = 400 };

static int rank;
static const int values[ROWS];
static MPI_Datatype column;

static void in_window(void)
{
    int(*matrix)[COLUMNS];
    MPI_Win win;
    MPI_Win_allocate(ROWS * sizeof *matrix, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &matrix,
                     &win);
    MPI_Win_fence(0, win);
    for (int i = rank; i < COLUMNS; i += 2)
        MPI_Put(values, ROWS, MPI_INT, 0, i, 1, column, win);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Put(values, 1, MPI_INT, 0, (MPI_Aint)3 * COLUMNS, 1, MPI_INT, win);
    MPI_Win_fence(0, win);

    if (rank == 0)
        MPI_Put(values, ROWS, MPI_INT, 1, 7, 1, column, win);
    for (int row = 0; rank == 1 && row < ROWS; row++)
        matrix[row][3 + row] = row;
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

static void in_file(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "matrix", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, column, "native",
                      MPI_INFO_NULL);
    MPI_File_write(file, values, ROWS, MPI_INT, MPI_STATUS_IGNORE);
    if (rank == 0) /* the second tile begins at the other rank's last element */
        MPI_File_write(file, values, ROWS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(ROWS, 1, COLUMNS, MPI_INT, &column);
    MPI_Type_commit(&column);
    in_window();
    in_file();
    MPI_Type_free(&column);
    MPI_Finalize();
}
