/* standard.c: visits every state of a program.
 * The standard says of each step when it may happen, and when it must happen sooner or later. A
 * standard send may return at once, but must do so only when it is matched. So the outcomes are
 * the ends of all paths, and a deadlock is a state in which nothing must happen. */
#include "tests/unit/reference/standard.h"

#include <string.h>

enum { STATE_LIMIT = 20000 };

/* In this order, so that MIN is "and", and MAX is "or". */
enum licence { CANNOT, MAY, MUST };

struct state {
    call_set started;
    call_set done;         /* matched, cancelled, or applied to its window */
    call_set taken;        /* sends whose receive has started */
    call_set probed;       /* sends, only if FREEDOM_CANCEL_PROBED is left out */
    call_set retired;      /* requests that a wait has completed */
    struct outcome so_far; /* with the order of each MPI_Startall, which the program cannot see */
    uint8_t next[TOY_RANKS];
    uint8_t cells[TOY_WINDOWS][TOY_RANKS][CELLS];
    struct lock {
        uint8_t wanted, held, exclusive; /* sets of origins */
    } locks[ACTIVE_WINDOW][TOY_RANKS];
};

struct search {
    const struct toy *toy;
    const struct call *calls;
    unsigned left_out;
    struct behaviours *found;
    call_set of_code[CALL_WIN_WAIT + 1], of_rank[TOY_RANKS];
    struct state *states;
    int state_count;
    GHashTable *seen;
    enum licence strongest; /* of the steps from the state in hand */
};

static guint hash_words(const void *data, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
    }
    return (guint)(hash >> 32);
}

static guint hash_state(const void *state)
{
    _Static_assert(offsetof(struct state, locks) + sizeof((struct state){0}.locks) ==
                       sizeof(struct state),
                   "a state has no padding");
    return hash_words(state, sizeof(struct state));
}

static gboolean same_state(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(struct state)) == 0;
}

static guint hash_outcome(const void *outcome)
{
    return hash_words(outcome, sizeof(struct outcome));
}

static gboolean same_outcome(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(struct outcome)) == 0;
}

void behaviours_init(struct behaviours *behaviours)
{
    *behaviours =
        (struct behaviours){g_hash_table_new_full(hash_outcome, same_outcome, g_free, NULL)};
}

void behaviours_clear(struct behaviours *behaviours)
{
    g_clear_pointer(&behaviours->outcomes, g_hash_table_unref);
}

void behaviours_add(struct behaviours *behaviours, const struct outcome *outcome)
{
    g_hash_table_add(behaviours->outcomes, g_memdup2(outcome, sizeof *outcome));
}

static void step(struct search *search, enum licence licence, const struct state *to)
{
    search->strongest = MAX(search->strongest, licence);
    if (licence == CANNOT || search->state_count == STATE_LIMIT ||
        g_hash_table_contains(search->seen, to))
        return;
    search->states[search->state_count] = *to;
    g_hash_table_add(search->seen, &search->states[search->state_count++]);
}

static bool is_free_to(const struct search *search, enum freedom freedom)
{
    return !(search->left_out >> freedom & 1);
}

static bool has(call_set set, uint64_t call)
{
    return set >> call & 1;
}

static call_set pending(const struct search *search, const struct state *state, enum call_code code)
{
    return search->of_code[code] & state->started & ~state->done;
}

/* The call that a rank is in or before, or NO_CALL at its end. */
static int current(const struct search *search, const struct state *state, int rank)
{
    const struct toy *toy = search->toy;
    int next = state->next[rank];
    return next < toy->lengths[rank] ? toy->order[rank][next] : NO_CALL;
}

/* Point-to-point */

/* Operations are ordered by their starts (3.7.4), which MPI_Startall makes in any order (3.9). */
static bool starts_before(const struct search *search, const struct state *state, uint64_t one,
                          uint64_t other)
{
    const struct call *a = &search->calls[one];
    const struct call *b = &search->calls[other];
    int lower = MIN(a->position, b->position);
    if (a->rank != b->rank)
        return false;
    if (abs(a->position - b->position) == 1 && lower > 0) {
        int before = search->toy->order[a->rank][lower - 1];
        if (search->calls[before].code == CALL_STARTALL && state->so_far.results[before])
            return a->position > b->position;
    }
    return a->position < b->position;
}

/* 3.2.3, 3.2.4 */
static bool fits(const struct search *search, const struct state *state, uint64_t send,
                 uint64_t receive)
{
    const struct call *s = &search->calls[send];
    const struct call *r = &search->calls[receive];
    int source = call_peer(search->toy, r, &state->so_far);
    return s->comm == r->comm && call_peer(search->toy, s, &state->so_far) == r->rank &&
           (source == ANY || source == s->rank) && (r->tag == ANY || r->tag == s->tag);
}

/* 3.5: neither messages nor receives overtake. A probe sees what a receive would get (3.8.1). */
static bool can_match(const struct search *search, const struct state *state, uint64_t send,
                      uint64_t receive)
{
    if (!fits(search, state, send, receive))
        return false;
    FOR_EACH_BIT (other, pending(search, state, CALL_SEND))
        if (starts_before(search, state, other, send) && fits(search, state, other, receive))
            return false;
    FOR_EACH_BIT (other, pending(search, state, CALL_RECEIVE))
        if (starts_before(search, state, other, receive) && fits(search, state, send, other))
            return false;
    return true;
}

/* 3.5, 3.7.4: if a send and a receive fit, one of them goes on, wherever their ranks are. */
static void match_messages(struct search *search, const struct state *state)
{
    FOR_EACH_BIT (receive, pending(search, state, CALL_RECEIVE)) {
        FOR_EACH_BIT (send, pending(search, state, CALL_SEND)) {
            if (!can_match(search, state, send, receive))
                continue;
            struct state to = *state;
            to.done |= call_bit((int)send) | call_bit((int)receive);
            to.taken |= call_bit((int)send);
            to.so_far.results[receive] = (uint8_t)(send + 1);
            step(search, MUST, &to);
        }
    }
}

/* 3.4: a ready send needs a posted receive, whenever its message may arrive. */
static bool has_early_send(const struct search *search, const struct state *state)
{
    FOR_EACH_BIT (send, pending(search, state, CALL_SEND)) {
        bool is_early = search->calls[send].mode == MODE_READY;
        FOR_EACH_BIT (receive, pending(search, state, CALL_RECEIVE))
            is_early = is_early && !fits(search, state, send, receive);
        if (is_early)
            return true;
    }
    return false;
}

/* Collectives */

/* Whether the result of one member depends on the other having entered (6.3 to 6.11). On an
 * intercommunicator, data goes only from one group to the other (6.2.2). */
static bool depends_on(const struct comm *comm, const struct call *member, int other)
{
    if (!has(comm_peers_of(comm, member->rank), (uint64_t)other))
        return false;
    switch (member->mode) {
    case MODE_BCAST:
        return other == member->peer;
    case MODE_GATHER:
        return member->rank == member->peer;
    case MODE_SCAN:
        return comm_rank_of(comm, other) < comm_rank_of(comm, member->rank);
    default:
        return true;
    }
}

/* 6.1, 6.12: a member may leave once it has its result, or be held until all have entered. */
static enum licence collective_ends(const struct search *search, const struct state *state,
                                    const struct call *member)
{
    enum licence licence = MUST;
    FOR_EACH_BIT (absent, search->of_code[CALL_COLLECTIVE] & ~state->started) {
        const struct call *other = &search->calls[absent];
        if (other->comm != member->comm || other->tag != member->tag)
            continue;
        if (depends_on(&search->toy->comms[member->comm], member, other->rank))
            return CANNOT;
        licence = MAY;
    }
    return licence;
}

/* Completion */

static enum licence operation_ends(const struct search *search, const struct state *state,
                                   uint64_t operation)
{
    const struct call *call = &search->calls[operation];
    if (call->code == CALL_COLLECTIVE)
        return collective_ends(search, state, call);
    if (call->code != CALL_SEND)
        return has(state->done, operation) ? MUST : CANNOT;
    /* 3.4. A ready send is otherwise a standard one. */
    if (has(state->taken, operation) || call->mode == MODE_BUFFERED)
        return MUST;
    return call->mode == MODE_SYNCHRONOUS ? CANNOT : MAY;
}

static void leave(struct search *search, enum licence licence, struct state to, int call,
                  unsigned result)
{
    if (call_has_result(&search->calls[call]))
        to.so_far.results[call] = (uint8_t)result;
    to.next[search->calls[call].rank]++;
    step(search, licence, &to);
}

/* 3.7.3, 3.7.5. A test may fail any finite number of times (2.9), so a loop of them is a wait. */
static void leave_wait(struct search *search, const struct state *state, int wait)
{
    const struct call *call = &search->calls[wait];
    call_set active = call->requests & state->started & ~state->retired;
    bool may_fail = active && is_free_to(search, FREEDOM_SLOW_LOCAL);
    FOR_EACH_BIT (request, active)
        may_fail |= call_needs_partner(&search->calls[request]);
    if (!active || (call->polling == POLL_ONCE && may_fail))
        leave(search, MUST, *state, wait, 0);

    for (call_set chosen = active; chosen; chosen = (chosen - 1) & active) {
        if (call->mode == MODE_ANY && chosen & (chosen - 1))
            continue;
        enum licence licence = MUST;
        unsigned bits = 0;
        FOR_EACH_BIT (request, chosen) {
            enum licence ends = operation_ends(search, state, request);
            licence = MIN(licence, ends);
            bits |= call_result_bit(call, (int)request);
        }
        struct state to = *state;
        to.retired |= chosen;
        leave(search, licence, to, wait, bits);
        if (call->mode == MODE_ALL)
            break;
    }
}

/* 3.8.1, 3.8.2: a matched probe takes the message out of matching, but does not receive it. */
static void leave_probe(struct search *search, const struct state *state, int probe)
{
    const struct call *call = &search->calls[probe];
    if (call->polling == POLL_ONCE)
        leave(search, MUST, *state, probe, 0);
    FOR_EACH_BIT (send, pending(search, state, CALL_SEND)) {
        if (!can_match(search, state, send, (uint64_t)probe))
            continue;
        struct state to = *state;
        if (call->code == CALL_MPROBE)
            to.done |= call_bit((int)send);
        else if (!is_free_to(search, FREEDOM_CANCEL_PROBED))
            to.probed |= call_bit((int)send);
        leave(search, MUST, to, probe, (unsigned)send + 1);
    }
}

/* 3.8.4: the operation is either matched or cancelled, and the wait for it is local. */
static void leave_cancel(struct search *search, const struct state *state, int cancel)
{
    int subject = search->calls[cancel].subject;
    bool wins = !has(state->done, (uint64_t)subject);
    struct state to = *state;
    to.done |= call_bit(subject);
    to.retired |= call_bit(subject);
    if (wins)
        to.taken |= call_bit(subject);
    if (wins && has(state->probed, (uint64_t)subject))
        search->strongest = MUST;
    else
        leave(search, MUST, to, cancel, wins);
}

/* One-sided */

/* How many calls of that code `rank` has begun whose group has `other`, up to a position. */
static int count_epochs(const struct search *search, const struct state *state, enum call_code code,
                        int rank, uint64_t other, int last)
{
    int count = 0;
    FOR_EACH_BIT (call, search->of_code[code] & search->of_rank[rank] & state->started)
        count += has(search->calls[call].group, other) && search->calls[call].position <= last;
    return count;
}

/* 12.5.2: the k-th start of an origin for a target goes with the k-th post of the target for it. */
static bool is_exposed(const struct search *search, const struct state *state,
                       const struct call *call)
{
    FOR_EACH_BIT (target, call->group)
        if (count_epochs(search, state, CALL_POST, (int)target, (uint64_t)call->rank, TOY_CALLS) <
            count_epochs(search, state, CALL_START, call->rank, target, call->position))
            return false;
    return true;
}

/* Those of a rank's accesses to these targets that have not been applied. */
static call_set in_flight(const struct search *search, const struct state *state, int origin,
                          int window, unsigned targets)
{
    call_set accesses = 0;
    FOR_EACH_BIT (access, pending(search, state, CALL_ACCESS) & search->of_rank[origin])
        if (search->calls[access].window == window && search->calls[access].group & targets)
            accesses |= call_bit((int)access);
    return accesses;
}

static unsigned locks_held(const struct state *state, const struct call *call)
{
    unsigned targets = 0;
    FOR_EACH_BIT (target, call->group)
        if (has(state->locks[call->window][target].held, (uint64_t)call->rank))
            targets |= 1U << target;
    return targets;
}

/* 12.5.3: a lock is granted when no other conflicts with it, in no given order. */
static void grant_locks(struct search *search, const struct state *state)
{
    for (int window = 0; window < ACTIVE_WINDOW; window++) {
        for (int target = 0; target < search->toy->ranks; target++) {
            struct lock lock = state->locks[window][target];
            FOR_EACH_BIT (origin, lock.wanted & ~lock.held) {
                if (has(lock.exclusive, origin) ? lock.held : lock.held & lock.exclusive)
                    continue;
                struct state to = *state;
                to.locks[window][target].held |= (uint8_t)(1U << origin);
                step(search, MUST, &to);
            }
        }
    }
}

/* 12.7.3: an access may be enabled as late as the synchronisation call that follows it. */
static bool is_enabled(const struct search *search, const struct state *state,
                       const struct call *access)
{
    FOR_EACH_BIT (later, search->of_rank[access->rank] & state->started) {
        const struct call *call = &search->calls[later];
        bool completes = call->code == CALL_FLUSH || call->code == CALL_UNLOCK ||
                         call->code == CALL_COMPLETE ||
                         (call->code == CALL_ACCESS && call->polling == POLL_LOOP);
        if (completes && call->position >= access->position && call->window == access->window &&
            call->group & access->group)
            return true;
    }
    return !is_free_to(search, FREEDOM_LATE_ACCESS);
}

/* 12.3.4, 12.7.1: each access is atomic, and those of one origin to one place keep their order
 * (12.7.2). The rounds of a loop that fail change nothing, so only its last one is a step. */
static void apply_access(struct search *search, const struct state *state, uint64_t access)
{
    const struct call *call = &search->calls[access];
    if (call->window == ACTIVE_WINDOW ? !is_exposed(search, state, call) : !locks_held(state, call))
        return;
    FOR_EACH_BIT (other, in_flight(search, state, call->rank, call->window, call->group))
        if (search->calls[other].cell == call->cell &&
            search->calls[other].position < call->position)
            return;

    struct state to = *state;
    uint8_t *cell = &to.cells[call->window][call->peer][call->cell];
    if (call->polling == POLL_LOOP && (call->mode == MODE_READ) == (*cell == 0))
        return;
    to.done |= call_bit((int)access);
    to.so_far.results[access] = call_fetches(call) ? *cell : 0;
    if (call->mode == MODE_ADD || call->mode == MODE_FETCH_ADD)
        *cell += (uint8_t)call->operand;
    else if (call->mode == MODE_PUT || call->mode == MODE_SWAP ||
             (call->mode == MODE_SWAP_IF_ZERO && *cell == 0))
        *cell = (uint8_t)call->operand;
    step(search, is_enabled(search, state, call) ? MUST : MAY, &to);
}

/* 12.5.3: a lock may be taken as late as its unlock, unless it guards the caller's own loads and
 * stores. A flush or an unlock completes the accesses at their targets (12.5.4). */
static enum licence passive_call_ends(const struct search *search, const struct state *state,
                                      const struct call *call)
{
    unsigned missing = call->group & ~locks_held(state, call);
    if (call->code != CALL_LOCK && in_flight(search, state, call->rank, call->window, call->group))
        return CANNOT;
    if (!missing)
        return MUST;
    bool may_be_late = call->mode == MODE_LOCK_ALL || is_free_to(search, FREEDOM_LATE_LOCK);
    return has(missing, (uint64_t)call->rank) || (call->code == CALL_LOCK && !may_be_late) ? CANNOT
                                                                                           : MAY;
}

/* 12.5.2: start and complete may each wait for the posts, or not; a fetch has to have its value. */
static enum licence access_epoch_call_ends(const struct search *search, const struct state *state,
                                           const struct call *call)
{
    call_set accesses = in_flight(search, state, call->rank, ACTIVE_WINDOW, call->group);
    if (call->code == CALL_START)
        accesses = 0;
    FOR_EACH_BIT (access, accesses)
        if (call_fetches(&search->calls[access]))
            return CANNOT;
    if (!accesses && is_exposed(search, state, call))
        return MUST;
    return is_free_to(search, FREEDOM_LATE_START) ? MAY : CANNOT;
}

/* 12.5.2: the wait ends when each origin has called complete, and its accesses have arrived. */
static enum licence exposure_ends(const struct search *search, const struct state *state,
                                  const struct call *wait)
{
    FOR_EACH_BIT (origin, wait->group) {
        if (count_epochs(search, state, CALL_COMPLETE, (int)origin, (uint64_t)wait->rank,
                         TOY_CALLS) <
            count_epochs(search, state, CALL_POST, wait->rank, origin, wait->position))
            return CANNOT;
        FOR_EACH_BIT (access,
                      in_flight(search, state, (int)origin, ACTIVE_WINDOW, 1U << wait->rank))
            if (is_exposed(search, state, &search->calls[access]))
                return CANNOT;
    }
    return MUST;
}

/* The ranks */

static void enter(struct search *search, const struct state *state, int id)
{
    const struct toy *toy = search->toy;
    const struct call *call = &search->calls[id];
    struct state to = *state;
    if (!call_is_made(call, &state->so_far)) {
        to.next[call->rank]++;
        step(search, MUST, &to);
        return;
    }
    to.started |= call_bit(id);
    if (call->code == CALL_MRECV) { /* 3.8.2, 3.8.3: only now does the receive start */
        to.done |= call_bit(id);
        to.taken |= call_bit(state->so_far.results[call->subject] - 1);
    } else if (call->code == CALL_LOCK) {
        FOR_EACH_BIT (target, call->group) {
            struct lock *lock = &to.locks[call->window][target];
            lock->wanted |= (uint8_t)(1U << call->rank);
            lock->exclusive |= (uint8_t)((call->mode == MODE_EXCLUSIVE) << call->rank);
        }
    } else if (call->code == CALL_STARTALL) {
        const int *both = &toy->order[call->rank][call->position + 1];
        to.started |= call_bit(both[0]) | call_bit(both[1]);
        to.next[call->rank] += 3;
        step(search, MUST, &to);
        to.so_far.results[id] = 1;
    }
    /* 2.4.2, 12.5.2: these are local. An access may block, but no longer than its epoch's start. */
    if (call->nonblocking || call->code == CALL_POST ||
        (call->code == CALL_ACCESS && call->polling == POLL_NEVER &&
         (call->window == ACTIVE_WINDOW || is_free_to(search, FREEDOM_LATE_LOCK))))
        to.next[call->rank]++;
    step(search, MUST, &to);
}

static void try_to_leave(struct search *search, const struct state *state, int id)
{
    const struct call *call = &search->calls[id];
    struct state to = *state;
    enum licence licence;
    switch (call->code) {
    case CALL_WAIT:
        leave_wait(search, state, id);
        return;
    case CALL_PROBE:
    case CALL_MPROBE:
        leave_probe(search, state, id);
        return;
    case CALL_CANCEL:
        leave_cancel(search, state, id);
        return;
    case CALL_UNLOCK:
        FOR_EACH_BIT (target, call->group) {
            struct lock *lock = &to.locks[call->window][target];
            uint8_t others = (uint8_t) ~(1U << call->rank);
            *lock =
                (struct lock){lock->wanted & others, lock->held & others, lock->exclusive & others};
        }
        licence = passive_call_ends(search, state, call);
        break;
    case CALL_LOCK:
    case CALL_FLUSH:
        licence = passive_call_ends(search, state, call);
        break;
    case CALL_START:
    case CALL_COMPLETE:
        licence = access_epoch_call_ends(search, state, call);
        break;
    case CALL_WIN_WAIT:
        licence = exposure_ends(search, state, call);
        break;
    case CALL_ACCESS:
        if (call->polling == POLL_NEVER)
            licence = locks_held(state, call) ? MUST : CANNOT;
        else
            licence =
                in_flight(search, state, call->rank, call->window, call->group) ? CANNOT : MUST;
        break;
    default:
        licence = operation_ends(search, state, (uint64_t)id);
    }
    leave(search, licence, to, id, state->so_far.results[id]);
}

/* 11.2.2: by MPI_Finalize, each message has to be received. */
static void conclude(struct search *search, const struct state *state)
{
    struct outcome outcome = state->so_far;
    for (int call = 0; call < search->toy->call_count; call++)
        if (!call_has_result(&search->calls[call]))
            outcome.results[call] = 0;
    behaviours_add(search->found, &outcome);
    search->found->loses_message |= pending(search, state, CALL_SEND) != 0;
}

static void visit(struct search *search, const struct state *state)
{
    /* To enter a call rules out no other step, so it need not be tried at each later moment. Only
     * a ready send can tell when another rank entered. */
    bool enters_at_once = !(search->toy->features >> FEATURE_READY & 1);
    for (int rank = 0; enters_at_once && rank < search->toy->ranks; rank++) {
        int call = current(search, state, rank);
        if (call != NO_CALL && !has(state->started, (uint64_t)call)) {
            enter(search, state, call);
            return;
        }
    }
    search->found->sends_early |= has_early_send(search, state);
    bool has_ended = true;
    search->strongest = CANNOT;
    for (int rank = 0; rank < search->toy->ranks; rank++) {
        int call = current(search, state, rank);
        if (call == NO_CALL)
            continue;
        has_ended = false;
        if (has(state->started, (uint64_t)call))
            try_to_leave(search, state, call);
        else
            enter(search, state, call);
    }
    if (has_ended) {
        conclude(search, state);
        return;
    }
    match_messages(search, state);
    grant_locks(search, state);
    FOR_EACH_BIT (access, pending(search, state, CALL_ACCESS))
        apply_access(search, state, access);
    search->found->hangs |= search->strongest != MUST;
    search->found->hangs_openly |= search->strongest == CANNOT;
}

bool standard_search(const struct toy *toy, unsigned left_out, struct behaviours *found)
{
    static struct state states[STATE_LIMIT];
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_state, same_state);
    struct search search = {toy, toy->calls, left_out, found, .states = states, .seen = seen};
    for (int call = 0; call < toy->call_count; call++) {
        search.of_code[toy->calls[call].code] |= call_bit(call);
        search.of_rank[toy->calls[call].rank] |= call_bit(call);
    }
    step(&search, MUST, &(struct state){0});
    for (int next = 0; next < search.state_count && search.state_count < STATE_LIMIT; next++)
        visit(&search, &states[next]);
    return search.state_count < STATE_LIMIT;
}
