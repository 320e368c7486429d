// ranks: 2
#include <mpi.h>
#include <stddef.h>

struct particle {
    int id;
    double mass;
    int cell;
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Aint places[] = {0, offsetof(struct particle, mass)};
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
    MPI_Datatype unsized = type; // right
    MPI_Type_create_resized(unsized, 0, sizeof(struct particle), &type); // right
    MPI_Type_free(&unsized); // right
    MPI_Type_commit(&type);
    struct particle particles[2] = {0};
    MPI_Bcast(particles, 2, type, 0, MPI_COMM_WORLD); // here
    MPI_Type_free(&type);
    MPI_Finalize();
}
