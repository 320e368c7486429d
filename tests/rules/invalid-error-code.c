// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int code = MPI_ERR_OTHER;
    MPI_Add_error_code(MPI_ERR_OTHER, &code); // right
    MPI_Add_error_string(code, "the solver diverged"); // here
    MPI_Finalize();
}
