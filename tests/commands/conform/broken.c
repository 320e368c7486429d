/* Breaks an MPI library through its profiling interface, in the way that $FAULT names. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 16 };

static int self_keys[MOST_KEYS], self_key_count;

static struct {
    int is_held, value, peer, tag;
    MPI_Comm comm;
} message;

static int has_fault(const char *name)
{
    return getenv("FAULT") && strcmp(getenv("FAULT"), name) == 0;
}

int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function *copy, MPI_Comm_delete_attr_function *delete,
                           int *key, void *extra)
{
    return PMPI_Comm_create_keyval(copy, has_fault("skips") ? MPI_COMM_NULL_DELETE_FN : delete, key,
                                   extra);
}

int MPI_Comm_set_attr(MPI_Comm comm, int key, void *value)
{
    if (has_fault("oldest-first") && comm == MPI_COMM_SELF && self_key_count < MOST_KEYS)
        self_keys[self_key_count++] = key;
    return PMPI_Comm_set_attr(comm, key, value);
}

static void release_message(void)
{
    if (message.is_held)
        PMPI_Send(&message.value, 1, MPI_INT, message.peer, message.tag, message.comm);
    message.is_held = 0;
}

/* Holds every other int back until the next has gone. */
int MPI_Send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
    if (has_fault("overtakes") && !message.is_held && count == 1 && type == MPI_INT) {
        message = (__typeof__(message)){1, *(const int *)data, peer, tag, comm};
        return MPI_SUCCESS;
    }
    int code = PMPI_Send(data, count, type, peer, tag, comm);
    release_message();
    return code;
}

int MPI_Finalize(void)
{
    release_message();
    for (int i = 0; i < self_key_count; i++)
        PMPI_Comm_delete_attr(MPI_COMM_SELF, self_keys[i]);
    return PMPI_Finalize();
}
