// ranks: 1
// standard: 11.2.2
// rule: MPI_Finalize leaves a session usable
#include "../litmus.h"

#if MPI_VERSION < 4
#error needs MPI 4.0
#endif

int main(int argc, char **argv)
{
    MPI_Session session;
    MPI_Group group;
    int size = 0;
    initialize(argc, argv);
    needs("a working MPI_Session_init");
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    ready();
    finish();
    MPI_Group_from_session_pset(session, "mpi://SELF", &group);
    MPI_Group_size(group, &size);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    observe("mpi://SELF has size %d", size);
}
