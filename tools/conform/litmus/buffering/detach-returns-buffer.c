// ranks: 1
// standard: 3.6
// rule: MPI_Buffer_detach gives back the address and the size that were attached
#include "../litmus.h"

int main(int argc, char **argv)
{
    static char space[MPI_BSEND_OVERHEAD + 100];
    void *address = NULL;
    int size = 0;
    start(argc, argv);
    MPI_Buffer_attach(space + 1, sizeof space - 1);
    MPI_Buffer_detach(&address, &size);
    observe("same address %s, size %s", yes_no(address == space + 1),
            yes_no(size == sizeof space - 1));
    finish();
}
