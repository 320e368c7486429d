// Crashes in a function that is inlined, in a template, in a namespace.
#include <mpi.h>

namespace mesh
{
template <typename T> struct Halo {
    volatile T *cells;

    __attribute__((always_inline)) inline void clear(int index)
    {
        cells[index] = 0;
    }

    __attribute__((noinline)) void exchange(int index)
    {
        clear(index);
        MPI_Barrier(MPI_COMM_WORLD);
    }
};
} // namespace mesh

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    mesh::Halo<double> halo{reinterpret_cast<double *>(argv[argc])};
    halo.exchange(argc);
    MPI_Finalize();
    return 0;
}
