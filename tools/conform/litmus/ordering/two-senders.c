// ranks: 3
// standard: 3.5
// rule: a wildcard may interleave two senders in any way, but keeps the order of each
#include "../messages.h"

int main(int argc, char **argv)
{
    int values[4];
    start(argc, argv);
    for (int i = 1; rank > 0 && i <= 2; i++) {
        send_int(10 * rank + i, 0, 0);
        dawdle();
    }
    for (int i = 0; rank == 0 && i < 4; i++)
        values[i] = receive_int(MPI_ANY_SOURCE, 0);
    if (rank == 0)
        observe("received %d %d %d %d", values[0], values[1], values[2], values[3]);
    finish();
}
