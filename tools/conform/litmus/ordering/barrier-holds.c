// ranks: 2
// standard: 6.3
// rule: no rank leaves MPI_Barrier before all have entered it
#include "../messages.h"

int main(int argc, char **argv)
{
    int left = 0;
    start(argc, argv);
    if (rank == 0) {
        be_late();
        for (int i = 0; i < 3 && !left; i++)
            MPI_Iprobe(1, SIGNAL_TAG, MPI_COMM_WORLD, &left, MPI_STATUS_IGNORE);
        observe("rank 1 has left: %s", yes_no(left));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        await_signal(1);
    else
        signal_to(0);
    finish();
}
