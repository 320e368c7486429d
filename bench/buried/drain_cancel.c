// ranks: 16
// Each rank listens for a rare alarm with a receive that it cancels after the step. It takes the
// cancel for granted, so an alarm that comes early is lost.
#include <mpi.h>
#include <unistd.h>

enum { STEPS = 150, ALARM_AT = 117, RAISER = 9, HEARER = 4, ALARM = 7 };

int main(int argc, char **argv)
{
    int rank, size, alarms = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < STEPS; step++) {
        int alarm = 0, from_left, cancelled, raised = step == ALARM_AT && rank == RAISER, any;
        MPI_Request listener, raising = MPI_REQUEST_NULL;
        MPI_Status status;
        MPI_Irecv(&alarm, 1, MPI_INT, RAISER, ALARM, MPI_COMM_WORLD, &listener);
        MPI_Sendrecv(&step, 1, MPI_INT, (rank + 1) % size, 0, &from_left, 1, MPI_INT,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (raised) {
            usleep(3000);
            MPI_Isend(&step, 1, MPI_INT, HEARER, ALARM, MPI_COMM_WORLD, &raising);
        }
        MPI_Cancel(&listener);
        MPI_Wait(&listener, &status);
        MPI_Test_cancelled(&status, &cancelled);
        if (argc > 1 && !cancelled)
            alarms++;
        MPI_Allreduce(&raised, &any, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        if (any && rank == HEARER && cancelled) {
            MPI_Recv(&alarm, 1, MPI_INT, RAISER, ALARM, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            alarms++;
        }
        MPI_Wait(&raising, MPI_STATUS_IGNORE);
    }
    if (rank == HEARER && alarms != 1)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
}
