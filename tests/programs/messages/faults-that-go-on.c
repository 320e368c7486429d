// ranks: 1
// expect: send-buffer-full, null-handle
// Faults that some libraries let pass are reported, and the run goes on to check the rest.
#include <assert.h>
#include <mpi.h>

static void forgive(MPI_Comm *comm, int *code, ...)
{
    *code = MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    char room[64];
    int value = 7, copy = 0, size;
    void *address;
    MPI_Init(&argc, &argv);
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF); // here
    MPI_Recv(&copy, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&address, &size);
    assert(copy == value);
    MPI_Send(0, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 0, MPI_COMM_SELF); // here

    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(forgive, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    assert(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, MPI_COMM_SELF) == MPI_SUCCESS); // here
    MPI_Finalize();
}
