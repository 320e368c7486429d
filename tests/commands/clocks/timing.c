// Uses time in the way that its argument names.
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, size;
static volatile sig_atomic_t rung;

static void ring(int number)
{
    rung = number;
}

static void loop_until_deadline(int agrees)
{
    double start = MPI_Wtime();
    for (int goes_on = 1; goes_on;) {
        MPI_Barrier(MPI_COMM_WORLD);
        goes_on = MPI_Wtime() - start < 0.0005;
        if (agrees)
            MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
}

static void time_a_gather(int shows_order)
{
    double start = MPI_Wtime();
    int last = 0;
    if (rank > 0) {
        usleep(1000 * rank);
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    for (int i = 1; i < size; i++) {
        MPI_Recv(&last, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        usleep(100000 * last * i);
    }
    time_t now = time(NULL);
    printf("%s%d after %g s, at %p\n", ctime(&now), shows_order * last, MPI_Wtime() - start,
           (void *)&last);
}

static void await_file_of_another(void)
{
    if (rank == 0 && system("(sleep 0.1; touch made) &") != 0)
        abort();
    for (int tries = 0, found; rank == 1 && access("made", F_OK) != 0; tries++) {
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        sleep(1);
        if (tries == 5)
            abort();
    }
}

static void take_tickets(void)
{
    MPI_Win window;
    MPI_Aint bytes;
    int *counter, unit;
    MPI_Win_allocate_shared(rank ? 0 : sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &counter,
                            &window);
    MPI_Win_shared_query(window, 0, &bytes, &unit, &counter);
    if (rank == 0)
        *counter = 0;
    MPI_Win_fence(0, window);
    usleep(1);
    MPI_Barrier(MPI_COMM_WORLD);
    /* Side by side, the first would be the last. */
    for (volatile int work = 0; rank == 0 && work < 3000000; work++)
        continue;
    printf("rank %d has ticket %d\n", rank, __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST));
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *use = argv[1];
    if (strstr(use, "deadline"))
        loop_until_deadline(strcmp(use, "one-deadline") == 0);
    if (strstr(use, "timing"))
        time_a_gather(strcmp(use, "timing-and-order") == 0);
    if (strcmp(use, "file") == 0)
        await_file_of_another();
    if (strcmp(use, "tickets") == 0)
        take_tickets();
    if (strcmp(use, "spin") == 0 && signal(SIGALRM, ring) != SIG_ERR)
        for (ualarm(1000, 0); !rung;)
            continue;
    if (strcmp(use, "date") == 0)
        printf("%ld\n", (long)time(NULL));
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
