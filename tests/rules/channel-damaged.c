// ranks: 1
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD); // here

    /* A stray pointer, as it might by chance land in the memory that ranks share. */
    char own[1 << 13], *target = own, line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "memfd:mpisim"))
            sscanf(line, "%p", (void **)&target);
    fclose(maps);
    target = own; // right
    memset(target + 4096, 0x5a, 1024);
    for (; target != own;)
        continue;
    MPI_Finalize();
}
