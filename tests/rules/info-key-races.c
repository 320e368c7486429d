// ranks: 1
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    const char *styles[] = {"read_once", "write_once"};
    MPI_Info info;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    MPI_Info_create(&info);
#pragma omp parallel num_threads(2)
#pragma omp master // right
    MPI_Info_set(info, "access_style", styles[omp_get_thread_num()]); // here
    MPI_Info_free(&info);
    MPI_Finalize();
}
