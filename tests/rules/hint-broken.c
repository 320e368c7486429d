// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "mpi_assert_no_any_source", "true");
    MPI_Comm_set_info(MPI_COMM_SELF, hints);
    MPI_Info_free(&hints);
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE); // wrong
    MPI_Iprobe(0, MPI_ANY_TAG, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE); // right
    MPI_Finalize();
}
