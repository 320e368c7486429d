// The main thread fails if it finds the other's flag set. Its argument says how it looks.
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static atomic_int atomic_flag_set;
static volatile int volatile_flag_set;

static void *set_flags(void *unused)
{
    atomic_flag_set = 1;
    volatile_flag_set = 1;
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    pthread_create(&thread, NULL, set_flags, NULL);
    if ((strcmp(argv[1], "atomic") == 0 && atomic_flag_set) ||
        (strcmp(argv[1], "volatile") == 0 && volatile_flag_set))
        MPI_Abort(MPI_COMM_WORLD, 1);
    pthread_join(thread, NULL);
    MPI_Finalize();
    return !volatile_flag_set;
}
