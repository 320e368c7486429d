// ranks: 1
/* Whether a program gets more thread support than it asks for. */
#include "../litmus.h"

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SINGLE, &level);
    ready();
    observe("grants_only_asked_thread_level = %s", truth(level == MPI_THREAD_SINGLE));
    MPI_Finalize();
}
