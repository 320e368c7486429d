// A client asks a second server if 40 tests bring no answer, and then takes whichever answers. If
// the first one does, the second's answer is left for a later question. Only one query may retry.
#include <mpi.h>
#include <unistd.h>

enum { ROUNDS = 8, RETRY_IN = 5, RETRIER = 4, PATIENCE = 40, SERVERS = 2, QUERY = 1, ANSWER };

static void serve(int clients)
{
    while (clients > 0) {
        int key;
        MPI_Status status;
        MPI_Recv(&key, 1, MPI_INT, MPI_ANY_SOURCE, QUERY, MPI_COMM_WORLD, &status);
        if (key < 0)
            clients--;
        else
            MPI_Send(&key, 1, MPI_INT, status.MPI_SOURCE, ANSWER, MPI_COMM_WORLD);
    }
}

static int ask(int key, int server, int may_retry, int drains)
{
    int answers[2], index, done = 0, retried = 0;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Irecv(&answers[0], 1, MPI_INT, MPI_ANY_SOURCE, ANSWER, MPI_COMM_WORLD, &requests[0]);
    MPI_Send(&key, 1, MPI_INT, server, QUERY, MPI_COMM_WORLD);
    for (int tries = 0; !done; tries++) {
        usleep(100);
        MPI_Testany(2, requests, &index, &done, MPI_STATUS_IGNORE);
        if (!done && may_retry && tries == PATIENCE) {
            MPI_Send(&key, 1, MPI_INT, 1 - server, QUERY, MPI_COMM_WORLD);
            retried = 1;
        }
    }
    if (retried && drains)
        MPI_Recv(&answers[1], 1, MPI_INT, MPI_ANY_SOURCE, ANSWER, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return answers[index];
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank < SERVERS)
        serve(size - SERVERS);
    for (int round = 0; rank >= SERVERS && round < ROUNDS; round++)
        if (ask(round, round % SERVERS, round == RETRY_IN && rank == RETRIER, argc > 1) != round)
            MPI_Abort(MPI_COMM_WORLD, 1);
    for (int server = 0; rank >= SERVERS && server < SERVERS; server++)
        MPI_Send(&(int){-1}, 1, MPI_INT, server, QUERY, MPI_COMM_WORLD);
    MPI_Finalize();
}
