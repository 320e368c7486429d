// ranks: 2
// standard: 3.5
// rule: a message does not overtake an earlier one with the same sender and tag
#include "../messages.h"

int main(int argc, char **argv)
{
    int values[4];
    start(argc, argv);
    for (int i = 0; i < 4; i++) {
        dawdle();
        if (rank == 0)
            send_int(i + 1, 1, 0);
        else
            values[i] = receive_int(0, 0);
    }
    if (rank == 1)
        observe("received %d %d %d %d", values[0], values[1], values[2], values[3]);
    finish();
}
