// ranks: 2
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    /* Whichever rank comes second finds the file made. */
    int first = open("lock", O_CREAT | O_EXCL, 0600) >= 0;
    if (!first)
        unlink("lock");
    if (!first) // wrong
        return 0; // wrong
    MPI_Init(&argc, &argv);
    MPI_Finalize(); // here
}
