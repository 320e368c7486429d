/* Built with a vendor's mpicc. Its argument names a kind of extension that mpisim refuses. */
#include <assert.h>
#include <mpi.h>
#include <stdint.h>
#include <string.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

enum { HALF_ONE = 0x3c00, HALF_TWO = 0x4000 };

static void answered(void)
{
    assert(MPIX_Query_cuda_support() == 0);
#ifdef MPICH
    uint16_t sum = HALF_ONE;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPIX_C_FLOAT16, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == HALF_TWO);

    void *automatic = (void *)-2, *buffer;
    int size;
    MPI_Buffer_attach(automatic, 0);
    MPI_Buffer_detach(&buffer, &size);
    assert(buffer == automatic);
#endif
}

static void refused(const char *kind)
{
    int data[4] = {0};
#ifdef MPICH
    if (strcmp(kind, "function") == 0)
        MPIX_Comm_revoke(MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, (MPI_Op)0x5800000f, MPI_COMM_WORLD);
#else
    char text[3][OMPI_AFFINITY_STRING_MAX];
    if (strcmp(kind, "function") == 0)
        OMPI_Affinity_str(OMPI_AFFINITY_LAYOUT_FMT, text[0], text[1], text[2]);
    MPI_Bcast(data, 1, MPI_2COMPLEX, 0, MPI_COMM_WORLD);
#endif
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    answered();
    if (argc > 1)
        refused(argv[1]);
    return MPI_Finalize();
}
