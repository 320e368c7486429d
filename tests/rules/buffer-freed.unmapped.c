// ranks: 1
#include <mpi.h>
#include <sys/mman.h>

int main(int argc, char **argv)
{
    char received[100];
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Isend(page, 100, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request); // here
    MPI_Recv(received, 100, MPI_CHAR, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // right
    munmap(page, 4096); // here
    MPI_Wait(&request, MPI_STATUS_IGNORE); // wrong
    MPI_Finalize();
}
