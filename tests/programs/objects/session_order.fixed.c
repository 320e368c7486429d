// ranks: 2
// expect: clean
// Correct: once their communicators are disconnected, sessions can end in any order.
#include <mpi.h>

static MPI_Session open_with_communicator(const char *tag)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    MPI_Comm_disconnect(&comm);
    return session;
}

int main(int argc, char **argv)
{
    MPI_Session sessions[] = {open_with_communicator("ocean"), open_with_communicator("ice")};
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Finalize();
    MPI_Session_finalize(&sessions[rank]);
    MPI_Session_finalize(&sessions[1 - rank]);
}
