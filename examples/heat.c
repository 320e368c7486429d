/* Heat spreads over a square plate, with a block of it on each rank. Usage: heat [STEPS] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, WIDTH = SIDE + 2, STEPS_PER_CHECK = 10 };

static double plate[WIDTH][WIDTH];

static void exchange_halo(MPI_Comm grid, MPI_Datatype column)
{
    int up, down, left, right;
    MPI_Cart_shift(grid, 0, 1, &up, &down);
    MPI_Cart_shift(grid, 1, 1, &left, &right);

    MPI_Request requests[8];
    MPI_Irecv(&plate[0][1], SIDE, MPI_DOUBLE, up, 0, grid, &requests[0]);
    MPI_Irecv(&plate[SIDE + 1][1], SIDE, MPI_DOUBLE, down, 1, grid, &requests[1]);
    MPI_Irecv(&plate[1][0], 1, column, left, 2, grid, &requests[2]);
    MPI_Irecv(&plate[1][SIDE + 1], 1, column, right, 3, grid, &requests[3]);
    MPI_Isend(&plate[SIDE][1], SIDE, MPI_DOUBLE, down, 0, grid, &requests[4]);
    MPI_Isend(&plate[1][1], SIDE, MPI_DOUBLE, up, 1, grid, &requests[5]);
    MPI_Isend(&plate[1][SIDE], 1, column, right, 2, grid, &requests[6]);
    MPI_Isend(&plate[1][1], 1, column, left, 3, grid, &requests[7]);
    MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

/* Returns the highest temperature in the block. */
static double relax(void)
{
    double old[WIDTH][WIDTH], hottest = 0;
    memcpy(old, plate, sizeof old);
    for (int y = 1; y <= SIDE; y++) {
        for (int x = 1; x <= SIDE; x++) {
            plate[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
            hottest = plate[y][x] > hottest ? plate[y][x] : hottest;
        }
    }
    return hottest;
}

int main(int argc, char **argv)
{
    int rank, size, shape[2] = {0, 0}, wraps[2] = {1, 1};
    MPI_Comm grid;
    MPI_Datatype column;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, shape);
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape, wraps, 0, &grid);
    MPI_Type_vector(SIDE, 1, WIDTH, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);

    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 30;
    if (rank == 0)
        plate[1][1] = 1000;
    for (long step = 1; step <= steps; step++) {
        exchange_halo(grid, column);
        double hottest = relax();
        if (step % STEPS_PER_CHECK != 0)
            continue;
        MPI_Allreduce(MPI_IN_PLACE, &hottest, 1, MPI_DOUBLE, MPI_MAX, grid);
        if (rank == 0)
            printf("step %ld: hottest point %.2f\n", step, hottest);
    }

    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
