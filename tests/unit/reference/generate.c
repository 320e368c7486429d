/* generate.c: builds a program from exchanges that fit, and then disturbs their order a little. */
#include "tests/unit/reference/toy.h"

#include <glib.h>

/* An exchange is begun only with room for its calls, the ends of all epochs and the last waits. */
enum { ROOM = 34, DEEPEST = 2, WAITED_AT_ONCE = 3 };

const char *const feature_names[FEATURES] = {
    [FEATURE_WILDCARDS] = "wildcards",
    [FEATURE_SYNCHRONOUS] = "synchronous",
    [FEATURE_BUFFERED] = "buffered",
    [FEATURE_READY] = "ready",
    [FEATURE_REQUESTS] = "requests",
    [FEATURE_TESTS] = "tests",
    [FEATURE_PROBES] = "probes",
    [FEATURE_MATCHED_PROBES] = "matched-probes",
    [FEATURE_CANCELS] = "cancels",
    [FEATURE_STARTALL] = "startall",
    [FEATURE_BRANCHES] = "branches",
    [FEATURE_COLLECTIVES] = "collectives",
    [FEATURE_COMMUNICATORS] = "communicators",
    [FEATURE_INTERCOMMUNICATORS] = "intercommunicators",
    [FEATURE_LOCKS] = "locks",
    [FEATURE_LOCK_ALL] = "lock-all",
    [FEATURE_POST_START] = "post-start",
    [FEATURE_ATOMICS] = "atomics",
    [FEATURE_SPINS] = "spins",
};

struct generator {
    GRand *random;
    struct toy *toy;
    unsigned chosen; /* features */
    int depth;       /* of epochs round the exchange in hand */
    int collectives[TOY_COMMS];
    call_set requests[TOY_RANKS];
    unsigned epochs[TOY_RANKS][TOY_WINDOWS]; /* the targets that an origin may access */
    unsigned exposed;
};

static int below(struct generator *generator, int bound)
{
    return g_rand_int_range(generator->random, 0, bound);
}

static bool one_in(struct generator *generator, int odds)
{
    return below(generator, odds) == 0;
}

static bool uses(struct generator *generator, enum feature feature, int odds)
{
    bool used = generator->chosen >> feature & 1 && one_in(generator, odds);
    generator->toy->features |= (unsigned)used << feature;
    return used;
}

static unsigned everybody(const struct generator *generator)
{
    return (1U << generator->toy->ranks) - 1;
}

static int one_of(struct generator *generator, uint64_t set)
{
    for (int skipped = below(generator, __builtin_popcountll(set)); skipped > 0; skipped--)
        set &= set - 1;
    return __builtin_ctzll(set);
}

/* Rank 0 is the most popular, so that others compete there. */
static int popular(struct generator *generator, unsigned ranks)
{
    return ranks & 1 && one_in(generator, 2) ? 0 : one_of(generator, ranks);
}

static struct call call_of(enum call_code code, int rank)
{
    return (struct call){code, .rank = rank, .subject = NO_CALL};
}

static int add(struct generator *generator, struct call call)
{
    struct toy *toy = generator->toy;
    g_assert(toy->call_count < TOY_CALLS);
    call.position = toy->lengths[call.rank]++;
    toy->order[call.rank][call.position] = toy->call_count;
    toy->calls[toy->call_count] = call;
    return toy->call_count++;
}

static int add_if(struct generator *generator, int other, bool equal, int value, struct call call)
{
    call.guard = (struct guard){true, equal, other, value};
    return add(generator, call);
}

/* Messages and collectives */

static enum poll_kind some_polling(struct generator *generator)
{
    return !uses(generator, FEATURE_TESTS, 2) ? POLL_NEVER
           : one_in(generator, 2)             ? POLL_ONCE
                                              : POLL_LOOP;
}

static void add_wait(struct generator *generator, int rank, int request)
{
    struct call wait = call_of(CALL_WAIT, rank);
    wait.mode = MODE_ALL;
    wait.polling = some_polling(generator);
    wait.requests = call_bit(request);
    if (call_needs_partner(&generator->toy->calls[request])) {
        generator->requests[rank] |= wait.requests;
        for (int count = 1; count < WAITED_AT_ONCE; count++)
            wait.requests |= call_bit(one_of(generator, generator->requests[rank]));
        wait.mode += below(generator, 3);
    }
    if (one_in(generator, 2))
        add(generator, wait);
}

/* In its blocking form, or as a request. */
static int add_operation(struct generator *generator, struct call call)
{
    call.nonblocking = uses(generator, FEATURE_REQUESTS, 2);
    int id = add(generator, call);
    if (call.nonblocking)
        add_wait(generator, call.rank, id);
    return id;
}

/* If the cancel wins, the blocking call is made in its place. */
static int add_transfer(struct generator *generator, struct call call)
{
    /* 3.8.2 and 3.8.4 disagree on a synchronous send that is cancelled after a matched probe. */
    bool is_unclear =
        call.mode == MODE_SYNCHRONOUS && generator->chosen >> FEATURE_MATCHED_PROBES & 1;
    if (is_unclear || call.mode == MODE_BUFFERED || call.guard.exists ||
        !uses(generator, FEATURE_CANCELS, 4))
        return add_operation(generator, call);
    struct call request = call;
    request.nonblocking = true;
    struct call cancel = call_of(CALL_CANCEL, call.rank);
    cancel.subject = add(generator, request);
    return add_if(generator, add(generator, cancel), true, 1, call);
}

struct message {
    struct call send, receive;
};

static struct message message_between(struct generator *generator, int comm, int from, int to)
{
    struct message message = {call_of(CALL_SEND, from), call_of(CALL_RECEIVE, to)};
    message.send.comm = message.receive.comm = comm;
    message.send.peer = to;
    message.send.tag = one_in(generator, 4);
    message.send.mode = uses(generator, FEATURE_SYNCHRONOUS, 4) ? MODE_SYNCHRONOUS
                        : uses(generator, FEATURE_BUFFERED, 3)  ? MODE_BUFFERED
                                                                : MODE_STANDARD;
    bool names_source = one_in(generator, 3) || !uses(generator, FEATURE_WILDCARDS, 1);
    message.receive.peer = names_source ? from : ANY;
    message.receive.tag = uses(generator, FEATURE_WILDCARDS, 4) ? ANY : message.send.tag;
    return message;
}

/* If `rank` is not ANY, it is one of the two ends. */
static struct message some_message(struct generator *generator, int rank)
{
    int index = below(generator, generator->toy->comm_count);
    const struct comm *comm = &generator->toy->comms[index];
    unsigned members = comm->groups[0] | comm->groups[1];
    if (rank != ANY && !(members >> rank & 1))
        return some_message(generator, rank);
    int one = rank == ANY ? popular(generator, members) : rank;
    bool to_itself = !comm->groups[1] && one_in(generator, 40);
    int other = to_itself ? one : one_of(generator, comm_peers_of(comm, one) & ~(1U << one));
    return rank == ANY || one_in(generator, 2) ? message_between(generator, index, other, one)
                                               : message_between(generator, index, one, other);
}

static void add_plainly(struct generator *generator, struct message message)
{
    add_transfer(generator, message.send);
    add_transfer(generator, message.receive);
}

/* A message that is sent at one place or another, by the result of an earlier call. */
static void add_branch(struct generator *generator, int decider, int value)
{
    int rank = generator->toy->calls[decider].rank;
    struct message first = some_message(generator, rank);
    struct message second = some_message(generator, rank);
    struct call *early = first.send.rank == rank ? &first.send : &first.receive;
    add_if(generator, decider, true, value, *early);
    add_transfer(generator, early == &first.send ? first.receive : first.send);
    add_plainly(generator, second);
    if (!one_in(generator, 8))
        add_if(generator, decider, false, value, *early);
}

static void add_probed(struct generator *generator, struct call receive, enum call_code code)
{
    struct call probe = receive;
    probe.code = code;
    probe.polling = some_polling(generator);
    int found = add(generator, probe);
    struct call taker = receive;
    taker.code = code == CALL_MPROBE ? CALL_MRECV : CALL_RECEIVE;
    taker.subject = code == CALL_PROBE && one_in(generator, 5) ? NO_CALL : found;
    if (probe.polling == POLL_ONCE) {
        add_if(generator, found, true, 0, receive);
        taker.guard = (struct guard){true, false, found, 0};
    }
    if (one_in(generator, 3))
        add_plainly(generator, some_message(generator, receive.rank));
    add_operation(generator, taker);
}

/* The receiver posts its receive, and tells the sender so. */
static void add_ready(struct generator *generator, struct message message)
{
    message.receive.nonblocking = true;
    message.send.mode = MODE_READY;
    int receive = add(generator, message.receive);
    add_plainly(generator, message_between(generator, 0, message.receive.rank, message.send.rank));
    add_operation(generator, message.send);
    add_wait(generator, message.receive.rank, receive);
}

static void add_startall(struct generator *generator, struct message first)
{
    struct message second =
        message_between(generator, first.send.comm, first.send.rank, first.receive.rank);
    bool sends = one_in(generator, 2);
    struct call both[] = {sends ? first.send : first.receive, sends ? second.send : second.receive};
    add(generator, call_of(CALL_STARTALL, both[0].rank));
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        both[i].nonblocking = true;
        add(generator, both[i]);
    }
    add_operation(generator, sends ? first.receive : first.send);
    add_operation(generator, sends ? second.receive : second.send);
}

static void add_message(struct generator *generator, int rank)
{
    struct message message = some_message(generator, rank);
    if (uses(generator, FEATURE_READY, 3)) {
        add_ready(generator, message);
        return;
    }
    if (uses(generator, FEATURE_STARTALL, 3)) {
        add_startall(generator, message);
        return;
    }
    int send = add_transfer(generator, message.send);
    if (uses(generator, FEATURE_PROBES, 2)) {
        add_probed(generator, message.receive, CALL_PROBE);
    } else if (uses(generator, FEATURE_MATCHED_PROBES, 2)) {
        add_probed(generator, message.receive, CALL_MPROBE);
    } else if (uses(generator, FEATURE_BRANCHES, 3)) {
        int receive = add(generator, message.receive);
        struct message reply =
            message_between(generator, message.send.comm, message.receive.rank, message.send.rank);
        reply.send.subject = receive;
        if (one_in(generator, 2))
            add_plainly(generator, reply);
        else
            add_branch(generator, receive, send + 1);
    } else {
        add_transfer(generator, message.receive);
    }
}

static void add_collective(struct generator *generator)
{
    struct call call = call_of(CALL_COLLECTIVE, 0);
    call.comm = below(generator, generator->toy->comm_count);
    const struct comm *comm = &generator->toy->comms[call.comm];
    unsigned members = comm->groups[0] | comm->groups[1];
    call.mode = MODE_BARRIER + below(generator, comm->groups[1] ? 4 : 5);
    call.peer = one_of(generator, members);
    call.tag = generator->collectives[call.comm]++;
    call.nonblocking = uses(generator, FEATURE_REQUESTS, 3);
    FOR_EACH_BIT (rank, members) {
        call.rank = (int)rank;
        int id = add(generator, call);
        if (call.nonblocking)
            add_wait(generator, call.rank, id);
    }
}

/* Epochs */

static void add_exchange(struct generator *generator, int rank);

static void add_inside_epoch(struct generator *generator, int rank)
{
    if (generator->depth == DEEPEST || !one_in(generator, 3))
        return;
    generator->depth++;
    add_exchange(generator, rank);
    generator->depth--;
}

static struct call with_code(struct call epoch, enum call_code code)
{
    epoch.code = code;
    return epoch;
}

static struct call access_in(struct call epoch, int target, enum cell cell, enum call_mode mode)
{
    struct call access = with_code(epoch, CALL_ACCESS);
    access.mode = mode;
    access.peer = target;
    access.group = 1U << target;
    access.cell = cell;
    access.operand = epoch.rank + 1;
    return access;
}

static void add_atomic(struct generator *generator, struct call epoch, int target)
{
    static const enum call_mode modes[] = {MODE_ADD, MODE_READ, MODE_FETCH_ADD, MODE_SWAP,
                                           MODE_SWAP_IF_ZERO};
    struct call access =
        access_in(epoch, target, CELL_COUNTER, modes[below(generator, G_N_ELEMENTS(modes))]);
    int id = add(generator, access);
    if (epoch.code != CALL_LOCK || one_in(generator, 3))
        return;
    add(generator, with_code(access, CALL_FLUSH));
    if (call_fetches(&access) && generator->depth == 0 && uses(generator, FEATURE_BRANCHES, 3))
        add_branch(generator, id, 0);
}

/* False if the origin's other locks on the window rule it out. */
static bool open_lock(struct generator *generator, struct call *lock, int origin, int target)
{
    *lock = call_of(CALL_LOCK, origin);
    lock->window = one_in(generator, 5);
    unsigned *held = &generator->epochs[origin][lock->window];
    if (!*held && uses(generator, FEATURE_LOCK_ALL, 2))
        lock->mode = MODE_LOCK_ALL;
    else if (!(*held >> target & 1) && uses(generator, FEATURE_LOCKS, 1))
        lock->mode = one_in(generator, 3) ? MODE_SHARED : MODE_EXCLUSIVE;
    else
        return false;
    lock->peer = target;
    lock->group = lock->mode == MODE_LOCK_ALL ? everybody(generator) : 1U << target;
    *held |= lock->group;
    add(generator, *lock);
    return true;
}

static void close_lock(struct generator *generator, struct call lock)
{
    generator->epochs[lock.rank][lock.window] &= ~lock.group;
    add(generator, with_code(lock, CALL_UNLOCK));
}

/* A flag that another rank sets, or a spin lock. */
static void add_spin(struct generator *generator, struct call lock)
{
    bool is_mutex = one_in(generator, 3);
    struct call spin = access_in(lock, lock.peer, is_mutex ? CELL_MUTEX : CELL_COUNTER,
                                 is_mutex ? MODE_SWAP_IF_ZERO : MODE_READ);
    spin.polling = POLL_LOOP;
    add(generator, spin);
    if (is_mutex) {
        add(generator, access_in(lock, lock.peer, CELL_COUNTER, MODE_FETCH_ADD));
        add(generator, with_code(access_in(lock, lock.peer, CELL_MUTEX, MODE_SWAP), CALL_FLUSH));
        add_inside_epoch(generator, lock.rank);
        struct call release = access_in(lock, lock.peer, CELL_MUTEX, MODE_SWAP);
        release.operand = 0;
        add(generator, release);
        add(generator, with_code(release, CALL_FLUSH));
        return;
    }
    struct call other = lock;
    other.rank = one_of(generator, everybody(generator) & ~(1U << lock.rank));
    bool is_open = generator->epochs[other.rank][lock.window] >> lock.peer & 1;
    other.mode = MODE_SHARED;
    other.group = 1U << lock.peer;
    generator->epochs[other.rank][lock.window] |= other.group;
    if (!is_open)
        add(generator, other);
    struct call set = access_in(other, lock.peer, CELL_COUNTER, MODE_ADD);
    add(generator, set);
    if (!one_in(generator, 4))
        add(generator, with_code(set, CALL_FLUSH));
    add_inside_epoch(generator, other.rank);
    if (!is_open)
        close_lock(generator, other);
}

static void add_lock_epoch(struct generator *generator, int rank)
{
    int origin = rank == ANY ? one_of(generator, everybody(generator)) : rank;
    int target = popular(generator, one_in(generator, 2) ? 1 : everybody(generator));
    struct call lock;
    if (!open_lock(generator, &lock, origin, target))
        return;
    add_inside_epoch(generator, origin);
    if (lock.mode != MODE_EXCLUSIVE && uses(generator, FEATURE_SPINS, 2)) {
        add_spin(generator, lock);
    } else if (uses(generator, FEATURE_ATOMICS, 1) && !one_in(generator, 4)) {
        add_atomic(generator, lock, target);
    } else if (!one_in(generator, 8)) {
        struct call get = access_in(lock, target, CELL_DATA, MODE_GET);
        add(generator, get);
        add(generator, with_code(get, CALL_FLUSH));
        if (lock.mode == MODE_EXCLUSIVE)
            add(generator, access_in(lock, target, CELL_DATA, MODE_PUT));
    }
    add_inside_epoch(generator, origin);
    close_lock(generator, lock);
}

/* One or two targets, and one or two origins that access them all. */
static void add_active_epoch(struct generator *generator)
{
    unsigned all = everybody(generator);
    unsigned targets = 1U << popular(generator, all);
    targets |= one_in(generator, 4) ? 1U << one_of(generator, all) : 0;
    unsigned origins = 1U << one_of(generator, all & ~(targets & -targets));
    origins |= one_in(generator, 2) ? 1U << one_of(generator, all) : 0;
    if (generator->exposed)
        return;
    generator->exposed = targets;
    struct call epoch = call_of(CALL_POST, 0);
    epoch.window = ACTIVE_WINDOW;
    for (int code = CALL_POST; code <= CALL_WIN_WAIT; code++) {
        bool of_origins = code == CALL_START || code == CALL_COMPLETE;
        epoch.code = code;
        epoch.group = of_origins ? targets : origins;
        FOR_EACH_BIT (rank, of_origins ? origins : targets) {
            epoch.rank = (int)rank;
            epoch.polling =
                code == CALL_WIN_WAIT && uses(generator, FEATURE_TESTS, 3) ? POLL_LOOP : POLL_NEVER;
            add(generator, epoch);
            if (code == CALL_START && uses(generator, FEATURE_ATOMICS, 1))
                add_atomic(generator, epoch, one_of(generator, targets));
        }
        if (code != CALL_WIN_WAIT)
            add_inside_epoch(generator, epoch.rank);
    }
    generator->exposed = 0;
}

static void add_exchange(struct generator *generator, int rank)
{
    const unsigned locking = 1 << FEATURE_LOCKS | 1 << FEATURE_LOCK_ALL;
    if (generator->toy->call_count > TOY_CALLS - ROOM)
        return;
    if (generator->chosen & locking && one_in(generator, 2))
        add_lock_epoch(generator, one_in(generator, 2) ? rank : ANY);
    else if (uses(generator, FEATURE_POST_START, 3))
        add_active_epoch(generator);
    else if (uses(generator, FEATURE_COLLECTIVES, 3))
        add_collective(generator);
    else
        add_message(generator, rank);
}

/* The whole program */

static void add_comms(struct generator *generator)
{
    struct toy *toy = generator->toy;
    unsigned all = everybody(generator);
    toy->comms[toy->comm_count++] = (struct comm){{all}};
    if (uses(generator, FEATURE_COMMUNICATORS, 1)) {
        unsigned absent = toy->ranks > 2 ? 1U << below(generator, TOY_RANKS + 1) : 0;
        toy->comms[toy->comm_count++] = (struct comm){{all & ~absent}, one_in(generator, 2)};
    }
    if (uses(generator, FEATURE_INTERCOMMUNICATORS, 1)) {
        unsigned second = 2 * (1 + (unsigned)below(generator, (int)all / 2));
        toy->comms[toy->comm_count++] =
            (struct comm){{all & ~second, second}, one_in(generator, 2)};
    }
}

/* Whether the program would break another rule if these neighbours changed places. */
static bool must_stay(const struct toy *toy, int rank, int position)
{
    const int *order = toy->order[rank];
    const struct call *first = &toy->calls[order[position]];
    const struct call *second = &toy->calls[order[position + 1]];
    for (int at = MAX(position - 2, 0); at <= position; at++)
        if (toy->calls[order[at]].code == CALL_STARTALL)
            return true;
    if (second->code == CALL_STARTALL || second->subject == order[position] ||
        second->requests & call_bit(order[position]) ||
        (second->guard.exists &&
         (second->guard.call == order[position] || first->code >= CALL_LOCK)))
        return true;
    if (first->code == CALL_COLLECTIVE && second->code == CALL_COLLECTIVE)
        return first->comm == second->comm;
    if (first->code < CALL_LOCK || second->code < CALL_LOCK || first->window != second->window)
        return false;
    bool exposes = first->code == CALL_POST || first->code == CALL_WIN_WAIT;
    return exposes == (second->code == CALL_POST || second->code == CALL_WIN_WAIT);
}

static void disturb(struct generator *generator, int rank, int odds)
{
    struct toy *toy = generator->toy;
    int *order = toy->order[rank];
    for (int at = 0; at + 1 < toy->lengths[rank]; at++) {
        if (must_stay(toy, rank, at) || !one_in(generator, odds))
            continue;
        int first = order[at];
        order[at] = order[at + 1];
        order[at + 1] = first;
        toy->calls[order[at]].position--;
        toy->calls[first].position++;
    }
}

static void add_last_wait(struct generator *generator, int rank)
{
    struct call wait = call_of(CALL_WAIT, rank);
    wait.mode = MODE_ALL;
    for (int id = 0; id < generator->toy->call_count; id++) {
        const struct call *call = &generator->toy->calls[id];
        if (call->rank == rank && call->nonblocking)
            wait.requests |= call_bit(id);
    }
    if (wait.requests)
        add(generator, wait);
}

void toy_generate(struct toy *toy, uint32_t seed, unsigned allowed)
{
    static const int rarity[FEATURES] = {
        [FEATURE_WILDCARDS] = 1,     [FEATURE_SYNCHRONOUS] = 2,        [FEATURE_BUFFERED] = 4,
        [FEATURE_READY] = 12,        [FEATURE_REQUESTS] = 2,           [FEATURE_TESTS] = 3,
        [FEATURE_PROBES] = 4,        [FEATURE_MATCHED_PROBES] = 4,     [FEATURE_CANCELS] = 6,
        [FEATURE_STARTALL] = 10,     [FEATURE_BRANCHES] = 3,           [FEATURE_COLLECTIVES] = 2,
        [FEATURE_COMMUNICATORS] = 4, [FEATURE_INTERCOMMUNICATORS] = 4, [FEATURE_LOCKS] = 4,
        [FEATURE_LOCK_ALL] = 5,      [FEATURE_POST_START] = 6,         [FEATURE_ATOMICS] = 2,
        [FEATURE_SPINS] = 2};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct generator generator = {random, toy};
    *toy = (struct toy){one_in(&generator, 8) ? 2 : 3 + one_in(&generator, 2)};
    for (int feature = 0; feature < FEATURES; feature++)
        generator.chosen |= (unsigned)one_in(&generator, rarity[feature]) << feature & allowed;

    add_comms(&generator);
    for (int exchanges = 3 + below(&generator, 4); exchanges > 0; exchanges--)
        add_exchange(&generator, ANY);
    int odds = 4 + below(&generator, 8);
    for (int rank = 0; rank < toy->ranks; rank++) {
        disturb(&generator, rank, odds);
        add_last_wait(&generator, rank);
    }
}
