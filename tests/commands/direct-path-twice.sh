#!/usr/bin/env bash
# A rank that starts before its peer's lane is made must not take a message of the run before.
cat >dawdle.c <<'END'
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The third request for a fork is the second run's rank 0. */
ssize_t sendmsg(int socket, const struct msghdr *message, int flags)
{
    static int calls;
    ssize_t sent = syscall(SYS_sendmsg, socket, message, flags);
    if (++calls == 3)
        usleep(30000);
    return sent;
}
END
cat >bound.c <<'END'
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, *bound, found, theirs = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    int mine = *bound;
    if (rank == 1)
        MPI_Send(&mine, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(&theirs, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return rank == 0 && theirs != mine;
}
END
cc -shared -fPIC dawdle.c -o dawdle.so
mpisim cc bound.c -o bound
LD_PRELOAD=$PWD/dawdle.so mpisim compare -n 2 --models mpich,openmpi ./bound
