// ranks: 2
// standard: 3.6.1
// rule: a buffer holds as many messages as the model implementation would fit into it
#include "../messages.h"

int main(int argc, char **argv)
{
    enum { MESSAGES = 8, INTS = LARGE / MESSAGES };
    static int data[LARGE];
    int packed, size;
    void *space;
    start(argc, argv);
    if (rank == 0) {
        MPI_Pack_size(INTS, MPI_INT, MPI_COMM_WORLD, &packed);
        size = MESSAGES * (packed + MPI_BSEND_OVERHEAD);
        MPI_Buffer_attach(malloc(size), size);
        fill(data, 7);
        for (int i = 0; i < MESSAGES; i++)
            MPI_Bsend(data, INTS, MPI_INT, 1, 0, MPI_COMM_WORLD);
        signal_to(1);
        MPI_Buffer_detach(&space, &size);
        free(space);
    } else {
        await_signal(0);
        for (int i = 0; i < MESSAGES; i++)
            MPI_Recv(&data[i * INTS], INTS, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    }
    finish();
}
