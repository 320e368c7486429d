/* A one-process stub that has few calls, and one of those never returns. */
#include <stdio.h>
#include <unistd.h>

typedef int MPI_Comm;
enum { MPI_COMM_NULL, MPI_COMM_WORLD, MPI_VERSION = 3, MPI_SUBVERSION = 1 };

static int stub_initialized, stub_finalized;

#define MPI_Init(argc, argv) (stub_initialized = 1)
#define MPI_Finalize() (stub_finalized = 1)
#define MPI_Initialized(flag) (*(flag) = stub_initialized)
#define MPI_Finalized(flag) (*(flag) = stub_finalized)
#define MPI_Comm_rank(comm, rank) (*(rank) = 0)
#define MPI_Comm_size(comm, size) (*(size) = 1)

int MPI_Get_version(int *version, int *subversion); /* is defined nowhere */

/* It also leaves a process in a session of its own, and lists both in the file "hung". */
static inline int MPI_Comm_get_parent(MPI_Comm *parent)
{
    if (fork() == 0)
        setsid();
    FILE *list = fopen("hung", "a");
    fprintf(list, "%d\n", getpid());
    fclose(list);
    return pause();
}
