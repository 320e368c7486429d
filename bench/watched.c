/* Loads and stores for --watch-memory to check. Usage: watched WORKLOAD SIZE ROUNDS
 * rows, columns: a five-point stencil of SIZE by SIZE, while its halo is under way
 * window:        the same wholly inside a window, with puts for the halo
 * scattered:     SIZE random stores into a window */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank;

static void sweep(const double *from, double *to, long n)
{
    for (long i = 2; i < n - 2; i++)
        for (long j = 2; j < n - 2; j++)
            to[i * n + j] = 1 + (from[(i - 1) * n + j] + from[(i + 1) * n + j] +
                                 from[i * n + j - 1] + from[i * n + j + 1]) /
                                    4;
}

static double stencil(long n, int rounds, int with_columns)
{
    double *grids = calloc(2 * n * n, sizeof *grids);
    MPI_Datatype column;
    MPI_Type_vector((int)n - 2, 1, (int)n, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int round = 0; round < rounds; round++) {
        double *from = grids + round % 2 * n * n, *to = grids + (1 - round % 2) * n * n;
        MPI_Request requests[4];
        MPI_Irecv(from, (int)n, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(from + (n - 3) * n + 1, (int)n - 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD,
                  &requests[1]);
        MPI_Irecv(from + n, with_columns, column, 1 - rank, 1, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(from + n + 2, with_columns, column, 1 - rank, 1, MPI_COMM_WORLD, &requests[3]);
        sweep(from, to, n);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Type_free(&column);
    double result = grids[n * n / 2 + n / 2];
    free(grids);
    return result;
}

static double stencil_in_window(long n, int rounds)
{
    double *grids;
    MPI_Win win;
    MPI_Aint bytes = 2 * n * n * (MPI_Aint)sizeof *grids;
    MPI_Win_allocate(bytes, sizeof *grids, MPI_INFO_NULL, MPI_COMM_WORLD, &grids, &win);
    memset(grids, 0, bytes);
    for (int round = 0; round < rounds; round++) {
        double *from = grids + round % 2 * n * n, *to = grids + (1 - round % 2) * n * n;
        MPI_Win_fence(0, win);
        MPI_Put(from + (n - 3) * n, (int)n, MPI_DOUBLE, 1 - rank, from - grids, (int)n, MPI_DOUBLE,
                win);
        sweep(from, to, n);
    }
    MPI_Win_fence(0, win);
    double result = grids[n * n / 2 + n / 2];
    MPI_Win_free(&win);
    return result;
}

static double scattered(long n, int rounds)
{
    int *cells;
    MPI_Win win;
    MPI_Aint bytes = 2 * n * (MPI_Aint)sizeof *cells;
    MPI_Win_allocate(bytes, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    memset(cells, 0, bytes);
    unsigned state = 1;
    for (int round = 0; round < rounds; round++) {
        MPI_Win_fence(0, win);
        for (int i = 0; i < n; i++) {
            state = state * 1103515245 + 12345;
            cells[2 * ((state >> 4) % n)] = i;
        }
    }
    MPI_Win_fence(0, win);
    double result = cells[0];
    MPI_Win_free(&win);
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return EXIT_FAILURE;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    long n = strtol(argv[2], NULL, 10);
    int rounds = (int)strtol(argv[3], NULL, 10);
    double result = strcmp(argv[1], "scattered") == 0 ? scattered(n, rounds)
                    : strcmp(argv[1], "window") == 0
                        ? stencil_in_window(n, rounds)
                        : stencil(n, rounds, strcmp(argv[1], "columns") == 0);
    if (rank == 0)
        printf("checksum %.6f\n", result);
    return MPI_Finalize();
}
