// ranks: 2
// mode: run
// expect: clean
// Packed data may be divided differently, read as bytes, or replaced by the same bytes of other
// types.
#include <mpi.h>

static char packed[64];

static void pack(const void *data, int count, MPI_Datatype type, int *position)
{
    MPI_Pack(data, count, type, packed, sizeof packed, position, MPI_COMM_WORLD);
}

static void unpack(void *data, int count, MPI_Datatype type, int *position)
{
    MPI_Unpack(packed, sizeof packed, position, data, count, type, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank, ints[3] = {0}, position = 0;
    double zero = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pack(ints, 3, MPI_INT, &position);
    pack(&zero, 1, MPI_DOUBLE, &position);
    MPI_Sendrecv_replace(packed, position, MPI_PACKED, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    position = 0;
    unpack(ints, 1, MPI_2INT, &position);
    unpack(ints, 1, MPI_INT, &position);
    unpack(&zero, 1, MPI_DOUBLE, &position);

    pack(ints, 2, MPI_INT, &(int){0});
    unpack(ints, 2 * sizeof(int), MPI_BYTE, &(int){0});
    if (rank == 0)
        pack(&zero, 1, MPI_DOUBLE, &(int){0});
    MPI_Bcast(packed, sizeof zero, MPI_PACKED, 0, MPI_COMM_WORLD);
    unpack(&zero, 1, MPI_DOUBLE, &(int){0});
    MPI_Finalize();
}
