// ranks: 2
// standard: 3.8.1
// rule: repeated calls of MPI_Iprobe find a message that has been sent
#include "../messages.h"

int main(int argc, char **argv)
{
    start(argc, argv);
    if (rank == 0) {
        send_int(7, 1, 0);
    } else {
        for (int found = 0; !found;)
            MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        observe("received %d", receive_int(0, 0));
    }
    finish();
}
