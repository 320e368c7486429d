/* Rounds of wildcard receives on 4 ranks, which end alike in any order. All that rank 0 keeps of
 * the first is one bit, in the place that the argument names. It aborts if that bit is set and the
 * last round has a certain order, which no run shows if the two states are taken for one. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RANKS = 4, RARE_ORDER = 321, LARGE = 200000, TAG_KEPT = 1 };

static const char *place;
static int rank, keyval, input, buffers[2];
static volatile char in_static, *in_heap, *in_mapping;
static _Thread_local volatile char in_thread;
static MPI_Request request = MPI_REQUEST_NULL;

static int is(const char *name)
{
    return strcmp(place, name) == 0;
}

static int receive_round(void)
{
    int order = 0;
    MPI_Request requests[RANKS - 1];
    int sources[RANKS - 1];
    for (int i = 0; is("waitany") && i < RANKS - 1; i++)
        MPI_Irecv(&sources[i], 1, MPI_INT, i + 1, 0, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0, index = 0; i < RANKS - 1; i++) {
        if (is("waitany"))
            MPI_Waitany(RANKS - 1, requests, &index, MPI_STATUS_IGNORE);
        else
            MPI_Recv(sources, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        order = 10 * order + sources[index];
    }
    return order;
}

/* Returns whether the round had the rare order. */
__attribute__((noinline)) static int play_round(void)
{
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    int is_rare = rank == 0 && receive_round() == RARE_ORDER;
    MPI_Barrier(MPI_COMM_WORLD);
    return is_rare;
}

__attribute__((noinline)) static void keep(volatile char *in_stack)
{
    int bit = play_round();
    if (rank != 0)
        return;
    volatile char *byte = is("static")   ? &in_static
                          : is("heap")   ? in_heap
                          : is("large")  ? in_heap + LARGE - 1
                          : in_mapping   ? in_mapping
                          : is("thread") ? &in_thread
                          : is("stack")  ? in_stack
                                         : NULL;
    if (byte)
        *byte = (char)bit;
    if (is("protected"))
        mprotect((void *)in_mapping, 1, PROT_NONE);
    if (is("message"))
        MPI_Send(&bit, 1, MPI_INT, 1, TAG_KEPT, MPI_COMM_WORLD);
    if (is("request"))
        MPI_Irecv(&buffers[bit], 1, MPI_INT, 0, TAG_KEPT, MPI_COMM_SELF, &request);
    if (is("attribute"))
        MPI_Comm_set_attr(MPI_COMM_SELF, keyval, bit ? buffers : NULL);
    if (is("offset"))
        lseek(input, bit, SEEK_SET);
    if (is("file"))
        close(creat(bit ? "set" : "clear", 0600));
    if (is("output"))
        printf("%d\n", bit);
}

static int recall(const volatile char *in_stack)
{
    int bit = 0, found;
    void *value = NULL;
    if (is("protected"))
        mprotect((void *)in_mapping, 1, PROT_READ);
    if (is("request") && rank == 0)
        MPI_Send(&(int){1}, 1, MPI_INT, 0, TAG_KEPT, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_get_attr(MPI_COMM_SELF, keyval, (void *)&value, &found);
    bit |= in_static | *in_heap | in_thread | *in_stack | buffers[1] | (value != NULL);
    bit |= (is("large") && in_heap[LARGE - 1]) || (in_mapping && *in_mapping) ||
           (is("offset") && lseek(input, 0, SEEK_CUR)) || (is("file") && access("set", F_OK) == 0);
    MPI_Allreduce(MPI_IN_PLACE, &bit, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return bit;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    place = argv[1];
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
    in_heap = calloc(is("large") ? LARGE : 1, 1);
    if (is("mapping") || is("protected"))
        in_mapping = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (is("offset"))
        input = open(argv[0], O_RDONLY);
    if (is("message") && rank == 1)
        MPI_Irecv(&buffers[1], 1, MPI_INT, 0, TAG_KEPT, MPI_COMM_WORLD, &request);

    volatile char in_stack = 0;
    keep(&in_stack);
    for (long round = strtol(argv[2], NULL, 10); round > 2; round--)
        play_round();
    int is_rare = play_round();
    if (recall(&in_stack) && is_rare)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Comm_free_keyval(&keyval);
    return MPI_Finalize();
}
