// ranks: 1
// standard: 11.2.3
// rule: MPI_Initialized stays true after MPI_Finalize, and MPI_Finalized turns true only then
#include "../litmus.h"

static void ask(const char *when)
{
    int initialized, finalized;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    observe("%s: initialized %s, finalized %s", when, yes_no(initialized), yes_no(finalized));
}

int main(int argc, char **argv)
{
    ready();
    ask("before");
    start(argc, argv);
    ask("between");
    finish();
    ask("after");
}
