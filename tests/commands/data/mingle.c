/* Ranks exchange numbered messages in a pattern that all derive from one seed. They complete them
 * in many ways, of which only some can take the direct path, and print what they got. */
#include <assert.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 400, MOST_SHIFTS = 12, LONGEST = 40000, TAGS = 3 };
enum manner { ALL_AT_ONCE, SENDS_LAST, ONE_BY_ONE, BY_WILDCARD, WITH_CANCEL, PAIRED, MANNERS };

struct message {
    int shift, tag, count;
    int out[LONGEST], in[LONGEST];
};

static struct message messages[MOST_SHIFTS];
static int rank, size;
static unsigned digest;

static int peer(const struct message *message, int direction)
{
    return (rank + size + direction * message->shift) % size;
}

static int plan(int round)
{
    int count = 1 + rand() % (rand() % 4 ? 3 : MOST_SHIFTS);
    for (struct message *message = messages; message < messages + count; message++) {
        message->shift = rand() % size;
        message->tag = rand() % TAGS;
        message->count = rand() % 50 ? 1 + rand() % 40 : LONGEST;
        message->out[message->count - 1] =
            (round * size + rank) * MOST_SHIFTS + (message - messages);
    }
    return count;
}

static void send_all(int count, MPI_Request *requests)
{
    for (int i = 0; i < count; i++)
        MPI_Isend(messages[i].out, messages[i].count, MPI_INT, peer(&messages[i], 1),
                  messages[i].tag, MPI_COMM_WORLD, &requests[i]);
}

/* In reverse, a receive may get an earlier message with the same tag. */
static void receive_all(int count, bool reversed, bool any_tag, MPI_Request *requests)
{
    for (int i = 0; i < count; i++) {
        struct message *message = &messages[reversed ? count - 1 - i : i];
        MPI_Irecv(message->in, LONGEST, MPI_INT, peer(message, -1),
                  any_tag ? MPI_ANY_TAG : message->tag, MPI_COMM_WORLD,
                  &requests[message - messages]);
    }
}

static void exchange(int count, enum manner manner, MPI_Status *statuses)
{
    MPI_Request requests[2 * MOST_SHIFTS + 1], *sends = requests + count;
    int total = 2 * count;
    receive_all(count, rand() % 4 == 0, manner == BY_WILDCARD, requests);
    send_all(count, sends);
    if (manner == WITH_CANCEL) {
        MPI_Irecv(NULL, 0, MPI_INT, peer(messages, -1), TAGS, MPI_COMM_WORLD, &requests[total]);
        MPI_Cancel(&requests[total++]);
    }
    for (int i = 0; manner == ONE_BY_ONE && i < count; i++)
        MPI_Wait(&requests[i], &statuses[i]);
    if (manner == SENDS_LAST)
        MPI_Waitall(count, requests, statuses);
    if (manner == ONE_BY_ONE || manner == SENDS_LAST)
        MPI_Waitall(count, sends, MPI_STATUSES_IGNORE);
    else
        MPI_Waitall(total, requests, statuses);
}

static void exchange_in_pairs(int count, MPI_Status *statuses)
{
    for (struct message *message = messages; message < messages + count; message++)
        MPI_Sendrecv(message->out, message->count, MPI_INT, peer(message, 1), message->tag,
                     message->in, LONGEST, MPI_INT, peer(message, -1), message->tag, MPI_COMM_WORLD,
                     statuses++);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    srand((unsigned)strtol(argv[1], NULL, 10));
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Status statuses[2 * MOST_SHIFTS + 1];
        int count = plan(round);
        enum manner manner = rand() % 2 ? ALL_AT_ONCE : rand() % MANNERS;
        if (manner == PAIRED)
            exchange_in_pairs(count, statuses);
        else
            exchange(count, manner, statuses);
        for (int i = 0, length; i < count; i++) {
            MPI_Get_count(&statuses[i], MPI_INT, &length);
            assert(messages[i].in[length - 1] / MOST_SHIFTS ==
                   round * size + peer(&messages[i], -1));
            digest = digest * 31 + (unsigned)(messages[i].in[length - 1] + statuses[i].MPI_TAG);
        }
        if (rand() % (10 * size) == rank)
            printf("%d has %u in round %d at %.9f\n", rank, digest, round, MPI_Wtime());
    }
    printf("%d ends with %u\n", rank, digest);
    return MPI_Finalize();
}
