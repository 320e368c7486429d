// ranks: 2
// standard: 3.5
// rule: a receive with MPI_ANY_TAG takes a sender's messages in the order of sending
#include "../messages.h"

int main(int argc, char **argv)
{
    int tags[] = {5, 1, 3};
    start(argc, argv);
    if (rank == 1)
        be_late();
    for (int i = 0; i < 3; i++) {
        if (rank == 0)
            send_int(tags[i], 1, tags[i]);
        else
            observe("received tag %d", receive_int(0, MPI_ANY_TAG));
    }
    finish();
}
