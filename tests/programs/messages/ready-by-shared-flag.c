// ranks: 3
// mode: run
// expect: clean
// Word of a posted receive reaches its ready sender through shared memory and then a message.
#include <mpi.h>
#include <stdatomic.h>
#include <unistd.h>

static void pass_word(int rank, MPI_Comm node)
{
    atomic_int *flag;
    MPI_Win win;
    MPI_Win_allocate_shared(sizeof *flag, 1, MPI_INFO_NULL, node, &flag, &win);
    MPI_Win_shared_query(win, 0, &(MPI_Aint){0}, &(int){0}, &flag);
    *flag = 0;
    MPI_Barrier(node);
    if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD, &request);
        *flag = 1;
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        while (!*flag)
            usleep(10);
        MPI_Send(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD);
    }
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Comm node;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &node);
    if (rank < 2) {
        pass_word(rank, node);
    } else {
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Rsend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Comm_free(&node);
    MPI_Finalize();
}
