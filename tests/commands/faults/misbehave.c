/* Rank 1 does what the first argument says, while the others wait for it. */
#define _GNU_SOURCE
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };
static char data[MEBIBYTE];
static const char *deed;

static int is(const char *name)
{
    return strcmp(deed, name) == 0;
}

static void spin(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    FILE *ready = fopen("ready", "w");
    fputs("ready\n", ready);
    fclose(ready);
    while (data[0] == 0) { /* the loop */
    }
}

static void leave_orphans(void)
{
    for (int detached = 0; detached < 2; detached++)
        if (fork() == 0 && (!detached || setsid() > 0))
            execlp("sleep", "sleep", "100", NULL);
}

static void send_half_mapped(void)
{
    char *buffer = mmap(NULL, MEBIBYTE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(buffer + MEBIBYTE / 2, 4096, PROT_NONE);
    MPI_Send(buffer, MEBIBYTE, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static int recurse(volatile int depth)
{
    return depth < 0 ? 0 : recurse(depth + 1) + depth;
}

static void misbehave(int amount)
{
    void *wild = (void *)0x7eadbeef000;
    if (is("kill"))
        raise(SIGKILL);
    if (is("stop"))
        raise(SIGSTOP);
    if (is("overflow"))
        recurse(0);
    if (is("wild-buffer"))
        MPI_Send(wild, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (is("wild-result"))
        MPI_Comm_size(MPI_COMM_WORLD, wild);
    if (is("wild-array"))
        MPI_Waitall(3, wild, MPI_STATUSES_IGNORE);
    if (is("wild-handle"))
        MPI_Send(data, 1, (MPI_Datatype)wild, 0, 0, (MPI_Comm)wild);
    if (is("half-mapped"))
        send_half_mapped();
    if (is("fork") && fork() == 0)
        exit(0);
    if (is("fork-and-call") && fork() == 0)
        MPI_Send(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (is("fork-and-call"))
        wait(NULL);
    if (is("exec"))
        execlp("true", "true", NULL);
    if (is("close"))
        closefrom(0);
    if (is("orphans") || is("spin"))
        leave_orphans();
    if (is("spin"))
        spin();
    for (int i = 0; is("print") && i != amount; i++)
        fwrite(data, 1, sizeof data, stdout);
    while (is("flood"))
        MPI_Send(data, amount, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Comm children;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    deed = argv[1];
    if (is("spawn"))
        MPI_Comm_spawn(argv[0], argv + 2, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &children,
                       MPI_ERRCODES_IGNORE);

    /* The choice gives explore's workers work to do: only its last answer leads to the deed. */
    int size, sender = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > 2 && rank != 1)
        MPI_Send(&rank, 1, MPI_INT, 1, 2, MPI_COMM_WORLD);
    for (int i = 1; size > 2 && rank == 1 && i < size; i++)
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    if (rank == 1 && sender < 2) {
        misbehave(argc > 2 ? atoi(argv[2]) : 0);
    }
    if (rank == 1)
        MPI_Send(data, MEBIBYTE, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Recv(data, MEBIBYTE, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
