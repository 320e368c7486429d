// ranks: 32
// A collector probes for a size, and then receives from any source. All records have one size, but
// for one that is longer in one round.
#include <mpi.h>
#include <unistd.h>
#include <vector>

constexpr int rounds = 120, long_round = 97, long_rank = 29;

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < rounds; round++) {
        if (rank > 0) {
            bool is_long = round == long_round && rank == long_rank;
            std::vector<double> record(is_long ? 9 : 8, rank * 0.37 + round);
            usleep(100 * rank);
            MPI_Send(record.data(), static_cast<int>(record.size()), MPI_DOUBLE, 0, 0,
                     MPI_COMM_WORLD);
        }
        for (int due = rank == 0 ? size - 1 : 0; due > 0; due--) {
            MPI_Status status;
            int count;
            MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_DOUBLE, &count);
            std::vector<double> record(count);
            MPI_Recv(record.data(), count, MPI_DOUBLE,
                     argc > 1 ? status.MPI_SOURCE : MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
