// ranks: 1
#include <cstdint>
#include <memory_resource>
#include <mpi.h>
#include <vector>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    std::int64_t arena[64];
    std::pmr::monotonic_buffer_resource pool(arena, sizeof arena);
    std::pmr::vector<double> values(10, 1.0, &pool);
    MPI_Bcast(arena, 10, MPI_DOUBLE, 0, MPI_COMM_WORLD); // wrong
    MPI_Bcast(values.data(), 10, MPI_DOUBLE, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
