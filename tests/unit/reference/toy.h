/* toy.h: small random MPI programs, as data. Nothing here knows the simulator.
 * Calls are numbered across all ranks, and each has a result of one byte. The results that a
 * program can see are its outcome. */
#ifndef MPISIM_TOY_H
#define MPISIM_TOY_H

#include <stdbool.h>
#include <stdint.h>

enum { TOY_RANKS = 4, TOY_CALLS = 64, TOY_COMMS = 3 };
enum { NO_CALL = -1, ANY = -1 };

/* All windows span all ranks. The last one is for post and start, and the others are for locks. */
enum { TOY_WINDOWS = 3, ACTIVE_WINDOW = TOY_WINDOWS - 1 };

/* Each rank exposes these integers, which begin as 0. Only the first is for puts and gets. */
enum cell { CELL_DATA, CELL_COUNTER, CELL_MUTEX, CELLS };

typedef uint64_t call_set;

enum call_code {
    CALL_SEND,       /* sends as many bytes as its number, plus 1 */
    CALL_RECEIVE,    /* gives the length of the message, as the next two do; 0 for none */
    CALL_PROBE,      /* with a `polling`, it is MPI_Iprobe */
    CALL_MPROBE,     /* likewise MPI_Improbe */
    CALL_MRECV,      /* of the message of `subject` */
    CALL_COLLECTIVE, /* `peer` is the root, and `tag` counts those on the communicator */
    CALL_STARTALL,   /* of the next two calls */
    CALL_WAIT,       /* gives a bit for each of `requests` that it completed; 1 if it is for all */
    CALL_CANCEL,     /* cancels `subject` and waits for it; gives 1 if it was cancelled */
    CALL_LOCK,       /* this and all that follow are on `window`, and for the ranks of `group` */
    CALL_UNLOCK,
    CALL_FLUSH,
    CALL_ACCESS, /* gives the old value, if it fetches */
    CALL_POST,
    CALL_START,
    CALL_COMPLETE,
    CALL_WIN_WAIT,
};

enum call_mode {
    MODE_STANDARD,
    MODE_SYNCHRONOUS,
    MODE_READY,
    MODE_BUFFERED,

    MODE_BARRIER,
    MODE_BCAST,
    MODE_GATHER,
    MODE_ALLGATHER,
    MODE_SCAN,

    MODE_ALL,
    MODE_ANY,
    MODE_SOME,

    MODE_EXCLUSIVE,
    MODE_SHARED,
    MODE_LOCK_ALL, /* also of an unlock */

    MODE_PUT,
    MODE_ADD, /* MPI_Accumulate */
    MODE_GET, /* from here on they fetch */
    MODE_READ,
    MODE_FETCH_ADD,
    MODE_SWAP,
    MODE_SWAP_IF_ZERO,
};

/* An access that loops is flushed each time. It repeats until it reads something other than 0, or
 * until it has swapped. */
enum poll_kind { POLL_NEVER, POLL_ONCE, POLL_LOOP };

struct call {
    enum call_code code;
    enum call_mode mode;
    enum poll_kind polling;
    bool nonblocking;
    int rank, position;
    int comm, peer, tag; /* a peer is a rank of MPI_COMM_WORLD, or ANY */
    int subject;         /* for a send or receive: the peer is the source of this call's message */
    call_set requests;
    int window, operand;
    enum cell cell;
    unsigned group;
    struct guard {
        bool exists, equal; /* the call is made only if that one's result is, or is not, `value` */
        int call, value;
    } guard;
};

struct comm {
    unsigned groups[2]; /* the second is empty unless it is an intercommunicator */
    bool reversed;      /* its ranks run against those of MPI_COMM_WORLD */
};

enum feature {
    FEATURE_WILDCARDS,
    FEATURE_SYNCHRONOUS,
    FEATURE_BUFFERED,
    FEATURE_READY,
    FEATURE_REQUESTS,
    FEATURE_TESTS,
    FEATURE_PROBES,
    FEATURE_MATCHED_PROBES,
    FEATURE_CANCELS,
    FEATURE_STARTALL,
    FEATURE_BRANCHES,
    FEATURE_COLLECTIVES,
    FEATURE_COMMUNICATORS,
    FEATURE_INTERCOMMUNICATORS,
    FEATURE_LOCKS,
    FEATURE_LOCK_ALL,
    FEATURE_POST_START,
    FEATURE_ATOMICS,
    FEATURE_SPINS,
    FEATURES
};

extern const char *const feature_names[FEATURES];

struct toy {
    int ranks, comm_count, call_count;
    struct comm comms[TOY_COMMS];
    struct call calls[TOY_CALLS];
    int lengths[TOY_RANKS];
    int order[TOY_RANKS][TOY_CALLS];
    unsigned features; /* those that it uses */
};

struct outcome {
    uint8_t results[TOY_CALLS];
};

/* It uses no feature outside `allowed`. Whatever the schedule, its only possible faults are a
 * deadlock, a message that is never received, and a ready send that comes too early. */
void toy_generate(struct toy *toy, uint32_t seed, unsigned allowed);

/* As a C program, whose ranks print their results. */
void toy_print(const struct toy *toy);

/* The name of its MPI function. */
const char *call_name(const struct call *call);

static inline bool toy_has_windows(const struct toy *toy)
{
    return toy->features & (1 << FEATURE_LOCKS | 1 << FEATURE_LOCK_ALL | 1 << FEATURE_POST_START);
}

/* The rank of a process in its group of the communicator. */
static inline int comm_rank_of(const struct comm *comm, int process)
{
    unsigned group = comm->groups[comm->groups[1] >> process & 1];
    return __builtin_popcount(comm->reversed ? group >> (process + 1)
                                             : group & ((1U << process) - 1));
}

/* The group in which a process names its peers. */
static inline unsigned comm_peers_of(const struct comm *comm, int process)
{
    return comm->groups[comm->groups[1] && comm->groups[0] >> process & 1];
}

static inline call_set call_bit(int call)
{
    return (call_set)1 << call;
}

/* Runs the next statement for the number of each bit of a set. */
#define FOR_EACH_BIT(name, set)                                                                    \
    for (uint64_t name##_rest = (set), name;                                                       \
         name##_rest && (name = (uint64_t)__builtin_ctzll(name##_rest), true);                     \
         name##_rest &= name##_rest - 1)

static inline bool call_fetches(const struct call *call)
{
    return call->code == CALL_ACCESS && call->mode >= MODE_GET;
}

static inline bool call_takes_message(const struct call *call)
{
    return call->code == CALL_RECEIVE || call->code == CALL_PROBE || call->code == CALL_MPROBE;
}

static inline bool call_needs_partner(const struct call *call)
{
    return call->code != CALL_MRECV && call->mode != MODE_BUFFERED;
}

static inline bool call_has_result(const struct call *call)
{
    return call_takes_message(call) || call_fetches(call) || call->code == CALL_WAIT ||
           call->code == CALL_CANCEL;
}

/* What a wait adds to its result for a request that it completes. */
static inline uint8_t call_result_bit(const struct call *wait, int request)
{
    call_set before = wait->requests & (call_bit(request) - 1);
    return wait->mode == MODE_ALL ? 1 : (uint8_t)(1U << __builtin_popcountll(before));
}

static inline bool call_is_made(const struct call *call, const struct outcome *so_far)
{
    const struct guard *guard = &call->guard;
    return !guard->exists || (so_far->results[guard->call] == guard->value) == guard->equal;
}

static inline int call_peer(const struct toy *toy, const struct call *call,
                            const struct outcome *so_far)
{
    return call->subject == NO_CALL ? call->peer
                                    : toy->calls[so_far->results[call->subject] - 1].rank;
}

#endif
