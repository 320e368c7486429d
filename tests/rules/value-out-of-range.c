// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "host", "n0");
    char key[MPI_MAX_INFO_KEY];
    MPI_Info_get_nthkey(info, 1, key); // wrong
    MPI_Info_get_nthkey(info, 0, key); // right
    MPI_Info_free(&info);
    MPI_Finalize();
}
