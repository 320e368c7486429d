// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    struct {
        int id;
        char name[12];
    } record = {0};
    int lengths[] = {1, 16}; // wrong
    int lengths[] = {1, 12}; // right
    MPI_Datatype type, members[] = {MPI_INT, MPI_CHAR};
    MPI_Init(&argc, &argv);
    MPI_Type_create_struct(2, lengths, (MPI_Aint[]){0, sizeof(int)}, members, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(&record, 1, type, 0, MPI_COMM_WORLD); // here
    MPI_Type_free(&type);
    MPI_Finalize();
}
