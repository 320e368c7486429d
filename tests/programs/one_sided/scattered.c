// ranks: 2
// mode: run
// options: --no-watch-memory
// expect: clean
// A target datatype with thousands of runs, some close together, some far apart, some backwards.
#include <assert.h>
#include <mpi.h>

enum { RUNS = 5000, STRETCH = 50, FAR = 300, SLOTS = RUNS * FAR };

int main(int argc, char **argv)
{
    static int places[RUNS], values[RUNS], fetched[RUNS];
    int rank, *memory;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < RUNS; i++) {
        int steps[] = {2, FAR, -2};
        int step = steps[i / STRETCH % 3];
        places[i] = i / STRETCH * STRETCH * FAR + 2 * STRETCH + i % STRETCH * step;
        values[i] = i + 1;
    }
    MPI_Datatype scattered;
    MPI_Type_create_indexed_block(RUNS, 1, places, MPI_INT, &scattered);
    MPI_Type_commit(&scattered);
    MPI_Win win;
    MPI_Win_allocate(SLOTS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory,
                     &win);
    for (int i = 0; i < SLOTS; i++)
        memory[i] = -1;

    MPI_Win_fence(0, win);
    MPI_Put(values, RUNS, MPI_INT, 1 - rank, 0, 1, scattered, win);
    MPI_Win_fence(0, win);
    MPI_Get_accumulate(values, RUNS, MPI_INT, fetched, RUNS, MPI_INT, 1 - rank, 0, 1, scattered,
                       MPI_SUM, win);
    MPI_Win_fence(0, win);
    for (int i = 0; i < RUNS; i++) {
        assert(fetched[i] == values[i] && memory[places[i]] == 2 * values[i]);
        memory[places[i]] = -1;
    }
    for (int i = 0; i < SLOTS; i++)
        assert(memory[i] == -1);
    MPI_Win_free(&win);
    MPI_Type_free(&scattered);
    MPI_Finalize();
}
