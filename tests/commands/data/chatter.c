/* Every rank prints, to both streams, between wildcard receives and uneven real work. */
#include <mpi.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, size;
    printf("starting\n");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < 4; round++) {
        for (volatile int work = *(unsigned *)getauxval(AT_RANDOM) * (rank + 1U) % 50000; work > 0;
             work--)
            continue;
        if (rank != round % size)
            MPI_Send(&rank, 1, MPI_INT, round % size, round, MPI_COMM_WORLD);
        for (int got = 1, from; rank == round % size && got < size; got++) {
            MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            printf("%d heard %d at %.9f\n", rank, from, MPI_Wtime());
        }
        fprintf(stderr, "%d ends round %d with its stack at %p\n", rank, round, (void *)&size);
    }
    MPI_Finalize();
    printf("%d is done\n", rank);
}
