// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Session session;
    MPI_Group group, other, both;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session); // here
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_group(MPI_COMM_SELF, &other); // wrong
    MPI_Group_from_session_pset(session, "mpi://SELF", &other); // right
    MPI_Group_union(group, other, &both); // here
    MPI_Group_free(&both);
    MPI_Group_free(&other);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    MPI_Finalize();
}
