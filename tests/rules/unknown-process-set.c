// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Session session;
    MPI_Info info;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_pset_info(session, "WORLD", &info); // wrong
    MPI_Session_get_pset_info(session, "mpi://WORLD", &info); // right
    MPI_Info_free(&info);
    MPI_Session_finalize(&session);
}
