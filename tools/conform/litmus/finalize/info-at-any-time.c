// ranks: 1
// standard: 11.4.1
// rule: an info object can be made before MPI_Init and used after MPI_Finalize
#include "../litmus.h"

#if MPI_VERSION < 4
#error needs MPI 4.0
#endif

int main(int argc, char **argv)
{
    MPI_Info info;
    int keys = 0;
    ready();
    MPI_Info_create(&info);
    MPI_Info_set(info, "colour", "blue");
    start(argc, argv);
    finish();
    MPI_Info_get_nkeys(info, &keys);
    MPI_Info_free(&info);
    observe("%d key", keys);
}
