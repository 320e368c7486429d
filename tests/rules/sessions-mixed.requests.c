// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm own;
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session); // here
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "own", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &own);
    MPI_Ibarrier(own, &requests[0]);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE); // right
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // here
    MPI_Group_free(&group);
    MPI_Comm_free(&own);
    MPI_Session_finalize(&session);
    MPI_Finalize();
}
