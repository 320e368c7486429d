// ranks: 1
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Info info;
    MPI_Info_create(&info);
    char text[500] = "";
    memset(text, 'x', sizeof text - 1);
    MPI_Info_set(info, text, "true"); // wrong
    MPI_Info_set(info, "comment", text); // right
    MPI_Info_free(&info);
    MPI_Finalize();
}
