// ranks: 1
// standard: 11.3.1
// rule: a session can be started after an earlier one was finalized
#include "../litmus.h"

#if MPI_VERSION < 4
#error needs MPI 4.0
#endif

int main(int argc, char **argv)
{
    needs("a working MPI_Session_init");
    for (int round = 1; round <= 2; round++) {
        MPI_Session session;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        ready();
        MPI_Session_finalize(&session);
        observe("session %d has ended", round);
    }
}
