/* A long set-up, and then a race with six outcomes. Rank 0 carries something across from one to the
 * other, which its argument names, and aborts if that has not arrived whole. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { WORK = 4000000, LONG_COUNT = 100000 };

static const char *carried;
static int rank;

static int carries(const char *name)
{
    return rank == 0 && strcmp(carried, name) == 0;
}

static void require(int holds)
{
    if (!holds)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Unlike getpid, this tells a fork from its original. */
static long real_id(void)
{
    char text[32] = "";
    FILE *stat = fopen("/proc/thread-self/stat", "r");
    require(stat && fgets(text, sizeof text, stat));
    fclose(stat);
    return strtol(text, NULL, 10);
}

static volatile sig_atomic_t signals;

static void count_signal(int signal)
{
    signals++;
}

static void *idle(void *nothing)
{
    return nothing;
}

static void carry_signals(const sigset_t *user)
{
    signal(SIGUSR1, count_signal);
    if (carries("pending")) {
        sigprocmask(SIG_BLOCK, user, NULL);
        raise(SIGUSR1);
    }
    if (strcmp(carried, "signal") != 0)
        return;
    int target = getpid();
    MPI_Bcast(&target, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 1)
        kill(target, SIGUSR1);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void race(void)
{
    if (rank != 0) {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    for (int i = 0, sender; i < 3; i++) {
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%d\n", sender);
    }
}

int main(int argc, char **argv)
{
    static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    static int values[LONG_COUNT], cell;
    static volatile double sum = 1;
    for (int i = 0, work = *getenv("PMI_RANK") == '0' ? WORK : 0; i < work; i++)
        sum += 1 / sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    carried = argv[1];
    long id = carries("id") ? real_id() : 0;
    printf("rank %d is set up, ", rank);
    fputs("and says so\n", stderr);

    for (int i = 0; rank == 1 && i < LONG_COUNT; i++)
        values[i] = i;
    MPI_Bcast(values, LONG_COUNT, MPI_INT, 1, MPI_COMM_WORLD);
    MPI_Win window = MPI_WIN_NULL;
    if (strcmp(carried, "window") == 0) {
        MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_fence(0, window);
        if (rank == 1)
            MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
        MPI_Win_free(&window);
    }
    char letters[4] = "";
    int file = carries("offset") ? open("letters", O_RDONLY) : carries("input") ? STDIN_FILENO : -1;
    require(file < 0 || read(file, letters, 1) == 1);
    if (carries("file"))
        close(creat("made", S_IRUSR));
    timer_t timer = NULL;
    if (carries("timer"))
        timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer);
    char *page = carries("wiped") ? mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                  : &letters[3];
    if (carries("wiped"))
        madvise(page, 1, MADV_WIPEONFORK);
    *page = 1;
    if (carries("lock"))
        pthread_mutex_lock(&lock);
    sigset_t user;
    sigemptyset(&user);
    sigaddset(&user, SIGUSR1);
    carry_signals(&user);
    pthread_t thread;
    if (carries("thread") && pthread_create(&thread, NULL, idle, NULL) == 0)
        pthread_join(thread, NULL);
    const char *mapped = NULL;
    if (carries("mapping")) {
        int descriptor = open("letters", O_RDONLY);
        mapped = mmap(NULL, 1, PROT_READ, MAP_SHARED, descriptor, 0);
        close(descriptor);
    }
    double began = MPI_Wtime();

    race();

    require(values[LONG_COUNT - 1] == LONG_COUNT - 1 && MPI_Wtime() >= began && *page == 1);
    require(!carries("id") || real_id() == id);
    require(!carries("window") || cell == 1);
    require(file < 0 || (read(file, letters + 1, 1) == 1 && strcmp(letters, "ab") == 0));
    require(!carries("file") || access("made", F_OK) == 0);
    require(!carries("timer") || timer_delete(timer) == 0);
    require(!carries("lock") || pthread_mutex_unlock(&lock) == 0);
    sigprocmask(SIG_UNBLOCK, &user, NULL);
    require(signals == (carries("pending") || carries("signal")));
    require(!mapped || (write(open("letters", O_WRONLY), "z", 1) == 1 && *mapped == 'z'));
    MPI_Finalize();
}
