// ranks: 6
// expect: clean
// Each constructor gives the right members in the right order, and a context of its own.
#include <assert.h>
#include <mpi.h>

static int rank;

/* Checks the world ranks of the peers, which end with -1, and frees the communicator. */
static void expect(MPI_Comm comm, const int *peers)
{
    int got[6], count, inter;
    MPI_Comm_test_inter(comm, &inter);
    (inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &count);
    MPI_Allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, comm);
    for (int i = 0; i < count; i++)
        assert(got[i] == peers[i]);
    assert(peers[count] == -1);
    MPI_Comm_free(&comm);
}
#define PEERS(...) ((int[]){__VA_ARGS__, -1})

static void check_duplicates(void)
{
    MPI_Comm first, second;
    MPI_Request requests[3];
    MPI_Comm_idup(MPI_COMM_WORLD, &first, &requests[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &second);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    int values[] = {1, 2}, got, comparison;
    MPI_Isend(&values[0], 1, MPI_INT, rank, 0, first, &requests[1]);
    MPI_Isend(&values[1], 1, MPI_INT, rank, 0, second, &requests[2]);
    MPI_Recv(&got, 1, MPI_INT, rank, 0, second, MPI_STATUS_IGNORE);
    assert(got == 2);
    MPI_Recv(&got, 1, MPI_INT, rank, 0, first, MPI_STATUS_IGNORE);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_compare(first, second, &comparison);
    assert(comparison == MPI_CONGRUENT);
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
}

static void check_intercommunicators(MPI_Comm half, MPI_Group mine, MPI_Group theirs)
{
    int odd = rank % 2;
    const int *others = odd ? PEERS(4, 2, 0) : PEERS(5, 3, 1);
    MPI_Comm bridge, comm;
    MPI_Intercomm_create(half, 2, MPI_COMM_WORLD, !odd, 9, &bridge);
    MPI_Intercomm_merge(bridge, !odd, &comm);
    expect(comm, PEERS(5, 3, 1, 4, 2, 0));
    MPI_Comm_split(bridge, rank == 5 ? 7 : rank / 4, rank, &comm);
    if (rank < 4)
        expect(comm, odd ? PEERS(0, 2) : PEERS(1, 3));
    else
        assert(comm == MPI_COMM_NULL);
    MPI_Comm_create(bridge, mine, &comm);
    expect(comm, others);
    expect(bridge, others);
    MPI_Intercomm_create_from_groups(mine, 0, theirs, 0, "halves", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &comm);
    expect(comm, others);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    check_duplicates();

    int odd = rank % 2;
    const int *alike = odd ? PEERS(5, 3, 1) : PEERS(4, 2, 0);
    MPI_Comm half, comm;
    MPI_Group world, mine, theirs;
    MPI_Comm_split(MPI_COMM_WORLD, odd, -rank, &half);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Comm_group(half, &mine);
    MPI_Group_range_incl(world, 1, (int[][3]){{5 - odd, 0, -2}}, &theirs);
    for (int again = 0; again < 2; again++) {
        MPI_Comm_create(MPI_COMM_WORLD, mine, &comm);
        expect(comm, alike);
        MPI_Comm_create_group(MPI_COMM_WORLD, mine, 0, &comm);
        expect(comm, alike);
        MPI_Comm_create_from_group(mine, "half", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        expect(comm, alike);
        check_intercommunicators(half, mine, theirs);
    }
    expect(half, alike);
    MPI_Group_free(&world);
    MPI_Group_free(&mine);
    MPI_Group_free(&theirs);
    MPI_Finalize();
}
