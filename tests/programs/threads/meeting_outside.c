// ranks: 2
// expect: clean
// Rank 0 waits for rank 1 at a named pipe, and then on shared memory, while rank 1 needs MPI.
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void dawdle(void)
{
    sleep(1);
    MPI_Barrier(MPI_COMM_SELF);
    sleep(1);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    mkfifo("meeting.pipe", 0600);
    int file = open("meeting.flag", O_RDWR | O_CREAT, 0600);
    assert(ftruncate(file, sizeof(int)) == 0);
    volatile int *flag = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    MPI_Barrier(MPI_COMM_WORLD);

    if (rank == 1)
        dawdle();
    assert(open("meeting.pipe", rank == 0 ? O_RDONLY : O_WRONLY) >= 0);
    MPI_Barrier(MPI_COMM_WORLD);

    if (rank == 1) {
        dawdle();
        *flag = 1;
    }
    while (!*flag)
        continue;
    MPI_Barrier(MPI_COMM_WORLD);
    unlink("meeting.pipe");
    unlink("meeting.flag");
    MPI_Finalize();
}
