// ranks: 2
// expect: clean
// Uses of memory that look like faults, and are not.
#include <assert.h>
#include <malloc.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static int peer;

static void exchange(const void *out, void *in, int count, MPI_Datatype type)
{
    MPI_Sendrecv(out, count, type, peer, 0, in, count, type, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void interleaved_columns(void)
{
    enum { SIDE = 100 };
    static float sent[SIDE][SIDE], received[SIDE][SIDE];
    MPI_Datatype column;
    MPI_Type_vector(SIDE, 1, SIDE, MPI_FLOAT, &column);
    MPI_Type_commit(&column);
    MPI_Request requests[SIDE];
    for (int i = 0; i < SIDE; i += 2) {
        sent[SIDE - 1][i] = (float)i;
        MPI_Irecv(&received[0][i], 1, column, peer, i, MPI_COMM_WORLD, &requests[i]);
        MPI_Isend(&sent[0][i], 1, column, peer, i, MPI_COMM_WORLD, &requests[i + 1]);
        received[3][i + 1] = sent[3][i + 1] = sent[3][i] + 1;
    }
    MPI_Waitall(SIDE, requests, MPI_STATUSES_IGNORE);
    assert(received[SIDE - 1][42] == 42 && received[3][43] == 1);
    MPI_Type_free(&column);
}

static void one_type_over_two_variables(void)
{
    int number = peer;
    double weight = peer;
    MPI_Aint first, second;
    MPI_Get_address(&number, &first);
    MPI_Get_address(&weight, &second);
    MPI_Datatype both;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, MPI_Aint_diff(second, first)},
                           (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &both);
    MPI_Type_commit(&both);
    MPI_Bcast(&number, 1, both, 0, MPI_COMM_WORLD);
    assert(number == 1 && weight == 1);
    MPI_Type_free(&both);
}

static void loosely_typed_memory(void)
{
    _Alignas(double) char bytes[16] = {0};
    union {
        long whole;
        double real;
    } either = {0};
    double _Complex complex_value = 0;
    double parts[2];
    enum { ONE } choice = ONE;
    int pair[2] = {0};
    exchange(bytes, &either, 1, MPI_DOUBLE);
    exchange(&complex_value, parts, 2, MPI_DOUBLE);
    exchange(parts, bytes, sizeof parts, MPI_CHAR);
    exchange(&choice, pair, 1, MPI_INT);
    exchange(pair, bytes, 1, MPI_2INT);
    exchange((int[]){1, 2, 3}, bytes, 3, MPI_INT);
}

static void memory_that_changes_size(void)
{
    double *work = calloc(2, sizeof *work);
    MPI_Bcast((int *)work, 4, MPI_INT, 0, MPI_COMM_WORLD);
    work = realloc(work, 100);
    size_t usable = malloc_usable_size(work);
    memset(work, 0, usable);
    MPI_Bcast(work, (int)usable, MPI_BYTE, 0, MPI_COMM_WORLD);
    free(work);
    int *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Bcast(page, 1024, MPI_INT, 0, MPI_COMM_WORLD);
    munmap(page, 4096);
}

__attribute__((noinline)) static void start_receive(int *into, MPI_Request *request)
{
    MPI_Irecv(into, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, request);
}

static void shared_send_buffer(void)
{
    int value = 7, received[2];
    atomic_int started = 0;
    MPI_Request requests[4];
    for (int i = 0; i < 2; i++) {
        start_receive(&received[i], &requests[i]);
        MPI_Isend(&value, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[2 + i]);
        started += value;
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    assert(started == received[0] + received[1]);
}

/* MPI_Request_get_status hands the buffers back, although the requests stay. */
static void known_to_be_complete(void)
{
    int sent = 1, received = 0;
    MPI_Request requests[2];
    MPI_Message message;
    MPI_Isend(&sent, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Mprobe(peer, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(&received, 1, MPI_INT, &message, &requests[1]);
    for (int complete = 0; !complete;)
        MPI_Request_get_status_all(2, requests, &complete, MPI_STATUSES_IGNORE);
    sent = ++received;
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    assert(sent == 2 && received == 2);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &peer);
    peer = 1 - peer;
    interleaved_columns();
    one_type_over_two_variables();
    loosely_typed_memory();
    memory_that_changes_size();
    shared_send_buffer();
    known_to_be_complete();
    MPI_Finalize();
}
