// ranks: 1
#include <cstring>
#include <mpi.h>
#include <vector>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    std::vector<double> sent(100, 1.0), next(100, 2.0), received(100);
    MPI_Request request;
    MPI_Isend(sent.data(), 100, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
    std::memcpy(sent.data(), next.data(), 800); // wrong
    std::memcpy(next.data(), sent.data(), 800); // right
    MPI_Recv(received.data(), 100, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
