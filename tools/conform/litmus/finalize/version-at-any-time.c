// ranks: 1
// standard: 9.1.1
// rule: MPI_Get_version works before MPI_Init and after MPI_Finalize
#include "../litmus.h"

static void ask(const char *when)
{
    int version = 0, subversion = 0;
    MPI_Get_version(&version, &subversion);
    observe("%s: the version of mpi.h: %s", when,
            yes_no(version == MPI_VERSION && subversion == MPI_SUBVERSION));
}

int main(int argc, char **argv)
{
    ready();
    ask("before");
    start(argc, argv);
    finish();
    ask("after");
}
