// ranks: 1
// mode: run
// expect: connection|request
// The parent disconnects from its child while its receive on that communicator is still incomplete.
#include <mpi.h>
#include <stdio.h>

enum { ANSWER = 42, ANSWER_TAG = 1 };

int main(int argc, char **argv)
{
    MPI_Comm link;
    MPI_Request request;
    int answer = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&link);

    if (link != MPI_COMM_NULL) {
        answer = ANSWER;
        MPI_Send(&answer, 1, MPI_INT, 0, ANSWER_TAG, link);
        MPI_Comm_disconnect(&link);
    } else {
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &link,
                       MPI_ERRCODES_IGNORE);
        MPI_Irecv(&answer, 1, MPI_INT, 0, ANSWER_TAG, link, &request); // here
        MPI_Comm_disconnect(&link);                                    // here
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
    if (answer != ANSWER)
        fprintf(stderr, "wrong result: answer is %d\n", answer);
    return answer != ANSWER;
}
