// ranks: 1
// standard: 11.10.4
// provokes: rank-aborted
// sleeps: 3
// rule: MPI_Abort does not end a job that has disconnected
#include "../family.h"

int main(int argc, char **argv)
{
    MPI_Comm link = start_family(argc, argv);
    MPI_Comm_disconnect(&link);
    if (is_child) {
        be_late();
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    sleep(3); /* launchers take their time to end a job */
    finish();
}
