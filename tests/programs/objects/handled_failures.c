// ranks: 2
// expect: failure-returned
// Calls that fail through no fault of the program's. Every member hears of it, and goes on.
#include <assert.h>
#include <mpi.h>

static void expect(int code, int wanted)
{
    int class;
    MPI_Error_class(code, &class);
    assert(class == wanted);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm world = MPI_COMM_WORLD, other;
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    int rank;
    MPI_Comm_rank(world, &rank);
    void *base;
    MPI_Win win;
    MPI_Aint size = rank == 1 ? (MPI_Aint)1 << 60 : 64;
    expect(MPI_Win_allocate(size, 1, MPI_INFO_NULL, world, &base, &win), MPI_ERR_NO_MEM);
    expect(MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, world, &base, &win), MPI_ERR_NO_MEM);
    expect(MPI_Win_allocate(64, 1, MPI_INFO_NULL, world, &base, &win), MPI_SUCCESS);
    MPI_Win_free(&win);

    expect(MPI_Comm_spawn("no-such-worker", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, world, &other,
                          MPI_ERRCODES_IGNORE),
           MPI_ERR_SPAWN);
    expect(MPI_Comm_connect("no-such-port", MPI_INFO_NULL, 0, world, &other), MPI_ERR_PORT);

    MPI_Session session;
    MPI_Group group;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "site://optional", &group);
    assert(group == MPI_GROUP_NULL);
    MPI_Session_finalize(&session);
    MPI_Finalize();
}
