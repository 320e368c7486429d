// ranks: 1
// expect: deadlock-outside-mpi
// A child that only waits for its parent will never post the semaphore.
#include <mpi.h>
#include <semaphore.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int ends[2];
    sem_t never;
    MPI_Init(&argc, &argv); // here
    sem_init(&never, 0, 0);
    if (pipe(ends) == 0 && fork() == 0)
        _exit(read(ends[0], &(char){0}, 1) < 0);
    sem_wait(&never);
    MPI_Finalize();
}
