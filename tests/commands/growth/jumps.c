/* Rank 0 walks over its window in one of several ways, and rank 1 puts a byte that lies in the
 * walk or right beside it. Usage: jumps WALK load|store early|late|receive wrong|right */
#include <mpi.h>
#include <string.h>

enum { CELLS = 20000, TARGET = CELLS / 2 + 1 };

/* Every walk has the cell 2 * TARGET, and none the next. */
static int cell_at(const char *walk, int step)
{
    if (strcmp(walk, "scattered") == 0)
        return 2 * ((step * 7919 + 5) % CELLS);
    return strcmp(walk, "backwards") == 0 ? 2 * TARGET - step : 2 * TARGET - CELLS + 1 + step;
}

static long walk_over(short *cells, const char *walk, int stores)
{
    long sum = 0;
    for (int step = 0; step < CELLS; step++) {
        short *cell = &cells[cell_at(walk, step)];
        if (stores)
            *cell = 1;
        else
            sum += *cell;
    }
    return sum;
}

int main(int argc, char **argv)
{
    int rank, receives = strcmp(argv[3], "receive") == 0;
    short *cells;
    char byte = 0;
    MPI_Win win;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof *cells * 2 * CELLS, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    memset(cells, 0, sizeof *cells * 2 * CELLS);
    MPI_Aint place = (MPI_Aint)sizeof *cells * (2 * TARGET + 1) - (strcmp(argv[4], "wrong") == 0);
    MPI_Win_fence(0, win);
    if (rank == 0 && receives)
        MPI_Irecv((char *)cells + place, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
    /* Whoever is to come second waits for a third rank, which orders nothing between the two. */
    if (rank == 2)
        MPI_Send(NULL, 0, MPI_INT, strcmp(argv[3], "late") == 0, 1, MPI_COMM_WORLD);
    else if (rank == (strcmp(argv[3], "late") == 0))
        MPI_Recv(NULL, 0, MPI_INT, 2, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    long sum = rank == 0 ? walk_over(cells, argv[1], strcmp(argv[2], "store") == 0) : 0;
    if (rank == 1 && receives)
        MPI_Send(&byte, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    else if (rank == 1)
        MPI_Put(&byte, 1, MPI_CHAR, 0, place, 1, MPI_CHAR, win);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
    return sum != 0;
}
