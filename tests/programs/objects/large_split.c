// ranks: 300
// expect: clean
// A split that is large enough for one rank to plan it, with keys in no regular order.
#include <assert.h>
#include <mpi.h>

enum { SIZE = 300 };

static int colour_of(int rank)
{
    return rank % 7 == 3 ? MPI_UNDEFINED : rank * rank % 5;
}

static int key_of(int rank)
{
    return rank * 37 % 50 - 25;
}

int main(int argc, char **argv)
{
    int rank, got, members[SIZE];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, colour_of(rank), key_of(rank), &part);
    assert((part == MPI_COMM_NULL) == (colour_of(rank) == MPI_UNDEFINED));
    if (part != MPI_COMM_NULL) {
        MPI_Allgather(&rank, 1, MPI_INT, members, 1, MPI_INT, part);
        int count = 0;
        for (int key = -25; key < 25; key++)
            for (int other = 0; other < SIZE; other++)
                if (colour_of(other) == colour_of(rank) && key_of(other) == key)
                    assert(members[count++] == other);
        MPI_Comm_size(part, &got);
        assert(got == count);
        MPI_Comm_free(&part);
    }
    MPI_Finalize();
}
