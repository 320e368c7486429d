// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session); // here
    MPI_Session_finalize(&session); // right
}
