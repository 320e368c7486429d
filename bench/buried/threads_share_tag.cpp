// ranks: 16
// Two threads of each rank fetch from a server with tags of their own, but for one query at one
// step, whose answer the other thread may take.
#include <mpi.h>
#include <thread>
#include <unistd.h>

constexpr int steps = 30, shared_at = 23, shared_rank = 6, query_tag = 9;

static void fetch(int key, int tag)
{
    int query[2] = {key, tag}, answer;
    MPI_Send(query, 2, MPI_INT, 0, query_tag, MPI_COMM_WORLD);
    MPI_Recv(&answer, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (answer != key)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char **argv)
{
    int rank, size, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < steps; step++) {
        for (int due = rank == 0 ? 2 * (size - 1) : 0; due > 0; due--) {
            int query[2];
            MPI_Status status;
            MPI_Recv(query, 2, MPI_INT, MPI_ANY_SOURCE, query_tag, MPI_COMM_WORLD, &status);
            MPI_Send(query, 1, MPI_INT, status.MPI_SOURCE, query[1], MPI_COMM_WORLD);
        }
        if (rank > 0) {
            bool shares = argc == 1 && step == shared_at && rank == shared_rank;
            std::thread prefetcher([=] {
                usleep(5000);
                fetch(-step, shares ? 0 : 1);
            });
            fetch(step, 0);
            prefetcher.join();
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
