/* player.c: each call writes the entries that core/rank writes for it. */
#include "tests/unit/reference/player.h"

#include "core/common/hash.h"
#include "core/world/engine/world.h"

#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { HEAP_BYTES = 1 << 24, WINDOW_ADDRESS = 4096 };

/* Calls that the program does not list. */
enum { SETUP = TOY_CALLS, FINALIZE, FIRST_LOCK, ALL_CALLS = FIRST_LOCK + TOY_RANKS };

struct rank {
    struct process *process;
    int position;
    int phase; /* how often the call in hand has been worked on */
    bool is_answered, is_finalizing;
    bool has_asked; /* a question whose reply has no completions */
    struct reply reply;
    call_set pending;   /* operations that the world has yet to complete */
    call_set active;    /* requests that no wait has given to the program */
    call_set completed; /* by the latest reply */
    bool starts_second_first;
    call_set swapped;            /* the calls of MPI_Startall that did */
    uint32_t tickets[TOY_CALLS]; /* of matched probes */
    site_id sites[ALL_CALLS], site_count;
    uint32_t slots[ALL_CALLS];
    int owners[ALL_CALLS + 1]; /* the call in each slot, plus 1; or 0 */
    unsigned locked[ACTIVE_WINDOW];
    struct outcome outcome;
    int32_t cells[TOY_WINDOWS][CELLS];
};

struct play {
    struct world_host host;
    struct output_sink collector;
    struct output_sink *first_output, *last_output;
    const struct toy *toy;
    struct replay_cache *replay_cache;
    struct world *world;
    struct outcome outcome;
    struct rank ranks[TOY_RANKS];
};

static struct range range_of(int window, int first_cell, int cells)
{
    intptr_t start = WINDOW_ADDRESS + (window * CELLS + first_cell) * (intptr_t)sizeof(int32_t);
    return (struct range){start, start + cells * (intptr_t)sizeof(int32_t)};
}

/* The rank forgets each result as soon as it can, but for those that player_remembers. */
static uint64_t hash_rank(const struct toy *toy, const struct rank *rank)
{
    call_set needed = 0;
    for (int at = rank->position; at < toy->lengths[rank->process->id]; at++) {
        const struct call *call = &toy->calls[toy->order[rank->process->id][at]];
        needed |= call->guard.exists ? call_bit(call->guard.call) : 0;
        needed |= call->subject != NO_CALL ? call_bit(call->subject) : 0;
    }
    const uint64_t fields[] = {(uint64_t)rank->position, rank->phase > 0, rank->pending,
                               rank->active, rank->swapped};
    uint64_t hash = hash_mix(XXH3_64bits(fields, sizeof fields),
                             XXH3_64bits(rank->locked, sizeof rank->locked));
    for (int id = 0; id < toy->call_count; id++)
        if (needed & call_bit(id) || player_remembers(id))
            hash = hash_mix(hash, rank->outcome.results[id]);
    return hash;
}

static bool may_wait(const struct entry *entry)
{
    if (entry->type == ENTRY_WINDOW)
        return entry->window.kind == STEP_TRANSFER || entry->window.kind == STEP_LOCK;
    return entry->type == ENTRY_WAIT || entry->type == ENTRY_STARTALL ||
           entry->flags & ENTRY_THEN_WAIT;
}

static void commit(struct play *play, struct rank *rank, struct entry entry, const void *data,
                   size_t bytes)
{
    if (play->world->setup.settings.hashes_states && may_wait(&entry)) {
        struct range windows = range_of(0, 0, TOY_WINDOWS * CELLS);
        commit(play, rank,
               (struct entry){.type = ENTRY_STATE,
                              .site = entry.site,
                              .state.hash = hash_rank(play->toy, rank)},
               &windows, toy_has_windows(play->toy) ? sizeof windows : 0);
    }
    payload_from(play->world->setup.heap, &entry.payload, bytes > 0 ? data : "", bytes);
    entry.time = rank->reply.time;
    if (rank->phase > 0 && rank->reply.advice.comparison == COMPARE_AGAIN &&
        (entry.type == ENTRY_WAIT || entry.type == ENTRY_RECEIVE))
        entry.flags |= ENTRY_REPEATS;
    if (play->replay_cache)
        replay_cache_watch(play->replay_cache, rank->process, &entry);
    world_commit(play->world, rank->process, &entry);
}

static struct entry entry_of(const struct rank *rank, enum entry_type type, int id)
{
    return (struct entry){.type = type, .site = rank->sites[id]};
}

static struct entry starting(struct rank *rank, struct entry entry, int id, bool blocks)
{
    if (id < TOY_CALLS)
        rank->pending |= call_bit(id);
    for (entry.slot = 1; rank->owners[entry.slot];)
        entry.slot++;
    rank->owners[entry.slot] = id + 1;
    rank->slots[id] = entry.slot;
    entry.flags = blocks ? ENTRY_THEN_WAIT : 0;
    return entry;
}

static void await(struct play *play, struct rank *rank, int id, call_set operations,
                  enum wait_mode mode, bool polls)
{
    uint32_t slots[TOY_CALLS];
    size_t count = 0;
    FOR_EACH_BIT (operation, operations)
        slots[count++] = rank->slots[operation];
    struct entry entry = entry_of(rank, ENTRY_WAIT, id);
    entry.wait.mode = mode;
    entry.wait.poll = polls;
    commit(play, rank, entry, slots, count * sizeof *slots);
}

/* Messages and collectives. Each function returns whether its call is over. */

static int member_of(const struct comm *comm, int process)
{
    bool is_second = comm->groups[1] >> process & 1;
    return comm_rank_of(comm, process) + (is_second ? __builtin_popcount(comm->groups[0]) : 0);
}

static void transfer(struct play *play, struct rank *rank, int id, int site)
{
    static const enum send_mode send_modes[] = {[MODE_STANDARD] = SEND_STANDARD,
                                                [MODE_SYNCHRONOUS] = SEND_SYNCHRONOUS,
                                                [MODE_READY] = SEND_READY,
                                                [MODE_BUFFERED] = SEND_BUFFERED};
    static const char data[TOY_CALLS];
    const struct call *call = &play->toy->calls[id];
    const struct comm *comm = &play->toy->comms[call->comm];
    bool sends = call->code == CALL_SEND;
    int peer = call_peer(play->toy, call, &rank->outcome);
    struct entry entry = starting(rank, entry_of(rank, sends ? ENTRY_SEND : ENTRY_RECEIVE, site),
                                  id, !call->nonblocking && call_needs_partner(call));
    entry.message.context = (uint64_t)call->comm + 1;
    entry.message.member = member_of(comm, call->rank);
    entry.message.peer = peer == ANY ? MPI_ANY_SOURCE : comm_rank_of(comm, peer);
    entry.message.tag = call->tag == ANY ? MPI_ANY_TAG : call->tag;
    entry.message.mode = sends                       ? send_modes[call->mode]
                         : call->code == CALL_PROBE  ? RECEIVE_PROBE
                         : call->code == CALL_MPROBE ? RECEIVE_MATCHED_PROBE
                                                     : RECEIVE_DATA;
    entry.message.poll = call->polling != POLL_NEVER;
    entry.message.capacity = sizeof data;
    commit(play, rank, entry, data, sends ? (size_t)id + 1 : 0);
    if (call->mode == MODE_BUFFERED) {
        rank->pending &= ~call_bit(id);
        entry = entry_of(rank, ENTRY_ABANDON, site);
        entry.slot = rank->slots[id];
        rank->owners[entry.slot] = 0;
        commit(play, rank, entry, NULL, 0);
    }
}

static bool play_message(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    if (rank->phase > 0 && (call->polling != POLL_LOOP || rank->outcome.results[id]))
        return true;
    transfer(play, rank, id, id);
    return false;
}

static bool play_mrecv(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    struct entry entry = entry_of(rank, ENTRY_MRECV, id);
    entry.mrecv.context = (uint64_t)call->comm + 1;
    entry.mrecv.member = member_of(&play->toy->comms[call->comm], call->rank);
    entry.mrecv.ticket = rank->tickets[call->subject];
    if (entry.mrecv.ticket)
        commit(play, rank, entry, NULL, 0);
    return true;
}

static bool play_startall(struct play *play, struct rank *rank, int id)
{
    if (rank->phase == 0) {
        struct entry entry = entry_of(rank, ENTRY_STARTALL, id);
        entry.startall.count = 2;
        commit(play, rank, entry, NULL, 0);
        return false;
    }
    rank->swapped |= rank->starts_second_first ? call_bit(id) : 0;
    transfer(play, rank, id + 1 + rank->starts_second_first, id);
    transfer(play, rank, id + 2 - rank->starts_second_first, id);
    rank->active |= call_bit(id + 1) | call_bit(id + 2);
    rank->position += 2;
    return true;
}

static bool play_collective(struct play *play, struct rank *rank, int id)
{
    static const enum collective_pattern patterns[] = {[MODE_BARRIER] = PATTERN_BARRIER,
                                                       [MODE_BCAST] = PATTERN_BCAST,
                                                       [MODE_GATHER] = PATTERN_GATHER,
                                                       [MODE_ALLGATHER] = PATTERN_ALLGATHER,
                                                       [MODE_SCAN] = PATTERN_SCAN};
    const struct call *call = &play->toy->calls[id];
    const struct comm *comm = &play->toy->comms[call->comm];
    enum collective_pattern pattern = patterns[call->mode];
    bool has_root = pattern_has_root(pattern);
    bool is_root = call->rank == call->peer;
    bool is_leaf = comm_peers_of(comm, call->rank) >> call->peer & 1;
    bool sends =
        has_root ? (pattern == PATTERN_BCAST ? is_root : is_leaf) : pattern != PATTERN_BARRIER;
    bool receives = has_root ? (pattern == PATTERN_BCAST ? is_leaf && !is_root : is_root) : sends;
    struct entry entry =
        starting(rank, entry_of(rank, ENTRY_COLLECTIVE, id), id, !call->nonblocking);
    entry.collective = (struct share){
        .context = (uint64_t)call->comm + 1,
        .member = member_of(comm, call->rank),
        .root = has_root && (is_root || is_leaf) ? member_of(comm, call->peer) : ROOT_UNKNOWN,
        .pattern = pattern,
        .flags = (sends ? SHARE_SENDS : 0) | (receives ? SHARE_RECEIVES : 0),
        .op = pattern == PATTERN_SCAN ? OP_OF_USER : 0,
        .send.bytes = sends,
        .receive.bytes = receives,
    };
    commit(play, rank, entry, "", sends);
    return true;
}

static bool play_wait(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    call_set active = call->requests & rank->active;
    bool has_failed = rank->phase > 0 && !rank->completed;
    if (active & rank->pending &&
        (rank->phase == 0 || (has_failed && call->polling == POLL_LOOP))) {
        await(play, rank, id, active & rank->pending,
              call->mode == MODE_ALL   ? WAIT_ALL
              : call->mode == MODE_ANY ? WAIT_ANY
                                       : WAIT_SOME,
              call->polling != POLL_NEVER);
        return false;
    }
    call_set given = has_failed ? 0 : active & ~rank->pending;
    rank->active &= ~given;
    FOR_EACH_BIT (request, given)
        rank->outcome.results[id] |= call_result_bit(call, (int)request);
    return true;
}

static bool play_cancel(struct play *play, struct rank *rank, int id)
{
    int subject = play->toy->calls[id].subject;
    if (rank->phase > 0) {
        rank->outcome.results[id] = !rank->completed;
        return true;
    }
    struct entry entry = entry_of(rank, ENTRY_CANCEL, id);
    entry.slot = rank->slots[subject];
    commit(play, rank, entry, NULL, 0);
    rank->active &= ~call_bit(subject);
    await(play, rank, id, call_bit(subject), WAIT_ALL, false);
    return false;
}

/* Windows */

static struct entry step_of(const struct rank *rank, int site, int window, enum step_kind kind,
                            int target)
{
    struct entry entry = entry_of(rank, ENTRY_WINDOW, site);
    entry.window = (struct window_step){.context = (uint64_t)window + TOY_COMMS + 1,
                                        .member = rank->process->id,
                                        .target = target,
                                        .kind = kind};
    return entry;
}

static bool access_cells(struct world_host *host, const struct process *process, bool write,
                         const struct range *runs, size_t run_count, void *data)
{
    struct rank *rank = &CONTAINER_OF(host, struct play, host)->ranks[process->id];
    char *cell = (char *)rank->cells + (runs->start - WINDOW_ADDRESS);
    memcpy(write ? cell : data, write ? data : cell, (size_t)(runs->end - runs->start));
    return true;
}

static void acquire(struct play *play, struct rank *rank, int id, int target, bool blocks)
{
    const struct call *lock = &play->toy->calls[id];
    struct entry entry = step_of(rank, id, lock->window, STEP_LOCK, target);
    entry.window.flags = lock->mode == MODE_EXCLUSIVE  ? STEP_EXCLUSIVE
                         : lock->mode == MODE_LOCK_ALL ? STEP_LOCKS_ALL
                                                       : 0;
    rank->locked[lock->window] |= 1U << target;
    commit(play, rank, starting(rank, entry, FIRST_LOCK + target, blocks), NULL, 0);
}

/* The latest call with that code on the same window. */
static int opener_of(const struct toy *toy, const struct call *call, enum call_code code)
{
    const int *id = &toy->order[call->rank][call->position];
    while (toy->calls[*id].code != code || toy->calls[*id].window != call->window)
        id--;
    return *id;
}

/* Waits for the accesses that a call completes. False if there are none. */
static bool drain(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    call_set accesses = 0;
    FOR_EACH_BIT (other, rank->pending) {
        const struct call *access = &play->toy->calls[other];
        if (access->code == CALL_ACCESS && access->window == call->window &&
            access->group & call->group)
            accesses |= call_bit((int)other);
    }
    if (accesses)
        await(play, rank, id, accesses, WAIT_ALL, false);
    return accesses != 0;
}

static void tell_fetched(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    bool is_for_all = call->code == CALL_COMPLETE || call->mode == MODE_LOCK_ALL;
    int target = is_for_all ? EVERY_TARGET : call->peer;
    commit(play, rank, step_of(rank, id, call->window, STEP_FETCHED, target), NULL, 0);
}

static void send_access(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    bool writes = call->mode != MODE_GET && call->mode != MODE_READ;
    bool compares = call->mode == MODE_SWAP_IF_ZERO;
    struct entry entry = step_of(rank, id, call->window, STEP_TRANSFER, call->peer);
    entry.window.flags = (writes ? STEP_WRITES : 0) | (call_fetches(call) ? STEP_FETCHES : 0) |
                         (compares ? STEP_COMPARES : 0);
    if (call->cell != CELL_DATA) {
        bool adds = call->mode == MODE_ADD || call->mode == MODE_FETCH_ADD;
        entry.window.op = (uintptr_t)(adds ? MPI_SUM : writes ? MPI_REPLACE : MPI_NO_OP);
        entry.window.type = (uintptr_t)MPI_INT;
    }
    entry.window.run_count = 1;
    entry.window.range = range_of(call->window, call->cell, 1);
    const int32_t data[] = {call->operand, 0};
    commit(play, rank, starting(rank, entry, id, false), data, (writes + compares) * sizeof *data);
}

static bool play_access(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    if (call->window != ACTIVE_WINDOW && !(rank->locked[call->window] & call->group)) {
        acquire(play, rank, opener_of(play->toy, call, CALL_LOCK), call->peer, true);
        rank->phase--;
        return false;
    }
    if (rank->phase > 0) {
        tell_fetched(play, rank, id);
        commit(play, rank, step_of(rank, id, call->window, STEP_FLUSH, call->peer), NULL, 0);
        if ((call->mode == MODE_READ) == (rank->outcome.results[id] != 0))
            return true;
    }
    send_access(play, rank, id);
    return call->polling == POLL_NEVER || !drain(play, rank, id);
}

static bool play_epoch_end(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    if (drain(play, rank, id))
        return false;
    tell_fetched(play, rank, id);
    if (call->code == CALL_COMPLETE) {
        commit(play, rank, step_of(rank, id, call->window, STEP_COMPLETE, EVERY_TARGET), NULL, 0);
        return true;
    }
    enum step_kind kind = call->code == CALL_FLUSH ? STEP_FLUSH : STEP_UNLOCK;
    FOR_EACH_BIT (target, rank->locked[call->window] & call->group)
        commit(play, rank, step_of(rank, id, call->window, kind, (int)target), NULL, 0);
    if (call->code == CALL_UNLOCK)
        rank->locked[call->window] &= ~call->group;
    return true;
}

static bool play_lock(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    bool locks_all = call->mode == MODE_LOCK_ALL;
    if (locks_all && play->world->setup.settings.locks_steered && rank->phase == 0) {
        commit(play, rank, step_of(rank, id, call->window, STEP_ASK_EARLY, 0), NULL, 0);
        rank->has_asked = true;
        return false;
    }
    if (rank->phase == 0 || rank->reply.count == 0) {
        acquire(play, rank, id, locks_all ? call->rank : call->peer, true);
        return true;
    }
    for (int target = 0; target < play->toy->ranks; target++)
        acquire(play, rank, id, target, false);
    commit(play, rank, entry_of(rank, ENTRY_WAIT, id), &rank->slots[FIRST_LOCK],
           (size_t)play->toy->ranks * sizeof *rank->slots);
    return true;
}

static bool play_epoch_start(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    int32_t ranks[TOY_RANKS];
    size_t count = 0;
    FOR_EACH_BIT (other, call->group)
        ranks[count++] = (int32_t)other;
    bool starts = call->code == CALL_START;
    struct entry entry = step_of(rank, id, call->window, starts ? STEP_START : STEP_POST, 0);
    commit(play, rank, starting(rank, entry, id, starts), ranks, count * sizeof *ranks);
    return true;
}

static bool play_win_wait(struct play *play, struct rank *rank, int id)
{
    const struct call *call = &play->toy->calls[id];
    call_set post = rank->pending & call_bit(opener_of(play->toy, call, CALL_POST));
    if (post)
        await(play, rank, id, post, WAIT_ALL, call->polling != POLL_NEVER);
    return !post;
}

/* A rank's life */

static void play_call(struct play *play, struct rank *rank, int id)
{
    static bool (*const players[])(struct play * play, struct rank * rank, int id) = {
        [CALL_SEND] = play_message,      [CALL_RECEIVE] = play_message,
        [CALL_PROBE] = play_message,     [CALL_MPROBE] = play_message,
        [CALL_MRECV] = play_mrecv,       [CALL_COLLECTIVE] = play_collective,
        [CALL_STARTALL] = play_startall, [CALL_WAIT] = play_wait,
        [CALL_CANCEL] = play_cancel,     [CALL_LOCK] = play_lock,
        [CALL_UNLOCK] = play_epoch_end,  [CALL_FLUSH] = play_epoch_end,
        [CALL_ACCESS] = play_access,     [CALL_POST] = play_epoch_start,
        [CALL_START] = play_epoch_start, [CALL_COMPLETE] = play_epoch_end,
        [CALL_WIN_WAIT] = play_win_wait};
    const struct call *call = &play->toy->calls[id];
    bool is_made = call_is_made(call, &rank->outcome);
    if (is_made && call->nonblocking)
        rank->active |= call_bit(id);
    if (is_made && !players[call->code](play, rank, id)) {
        rank->phase++;
        return;
    }
    rank->phase = 0;
    rank->position++;
}

static void take_completion(struct play *play, struct rank *rank, struct completion *completion)
{
    const struct toy *toy = play->toy;
    int id = rank->owners[completion->slot] - 1;
    rank->owners[completion->slot] = 0;
    if (id >= TOY_CALLS)
        return;
    const struct call *call = &toy->calls[id];
    rank->pending &= ~call_bit(id);
    if (call_fetches(call))
        rank->outcome.results[id] =
            (uint8_t) * (int32_t *)payload_data(play->world->setup.heap, &completion->payload);
    if (completion->flags & (COMPLETION_NOTHING | COMPLETION_CANCELLED))
        return;
    rank->completed |= call_bit(id);
    if (call_takes_message(call)) {
        const struct call *send = &toy->calls[completion->bytes - 1];
        g_assert(completion->source == comm_rank_of(&toy->comms[send->comm], send->rank));
        g_assert(completion->tag == send->tag);
        rank->outcome.results[id] = (uint8_t)completion->bytes;
        rank->tickets[id] = completion->ticket;
    }
}

static void take_reply(struct play *play, struct rank *rank)
{
    struct heap *heap = play->world->setup.heap;
    struct reply *reply = &rank->reply;
    void *many = payload_data(heap, &reply->payload);
    rank->is_answered = false;
    rank->completed = 0;
    rank->starts_second_first = reply->count == 0 && reply->payload.bytes > 0 && *(int *)many == 1;
    struct completion *completions = reply->count > REPLY_COMPLETIONS ? many : reply->completions;
    for (uint32_t i = 0; !rank->has_asked && i < reply->count; i++) {
        take_completion(play, rank, &completions[i]);
        payload_release(heap, &completions[i].payload);
    }
    rank->has_asked = false;
    payload_release(heap, &reply->payload);
}

static void define_site(struct play *play, struct rank *rank, int id, const char *name)
{
    char text[PAYLOAD_INLINE_BYTES];
    int bytes = snprintf(text, sizeof text, "MPI_%s\n:%d r", name, id + 1);
    rank->sites[id] = ++rank->site_count;
    commit(play, rank, entry_of(rank, ENTRY_SITE, id), text, (size_t)bytes);
}

static void announce(struct play *play, struct rank *rank, int index, const struct comm *comm)
{
    unsigned members = comm->groups[0] | comm->groups[1];
    if (!(members >> rank->process->id & 1))
        return;
    struct process_range ranges[TOY_RANKS];
    FOR_EACH_BIT (process, members)
        ranges[member_of(comm, (int)process)] = (struct process_range){(int32_t)process, 1, 1};
    struct entry entry = entry_of(rank, ENTRY_COMMUNICATOR, SETUP);
    entry.communicator.context = (uint64_t)index + 1;
    entry.communicator.first_ranges = (uint32_t)__builtin_popcount(comm->groups[0]);
    entry.communicator.member = member_of(comm, rank->process->id);
    commit(play, rank, entry, ranges, (size_t)__builtin_popcount(members) * sizeof *ranges);
}

static void begin(struct play *play, struct rank *rank)
{
    const struct toy *toy = play->toy;
    for (int id = 0; id < toy->call_count; id++)
        if (toy->calls[id].rank == rank->process->id)
            define_site(play, rank, id, call_name(&toy->calls[id]));
    define_site(play, rank, SETUP, "Init");
    define_site(play, rank, FINALIZE, "Finalize");
    commit(play, rank, entry_of(rank, ENTRY_INIT, SETUP), NULL, 0);
    for (int index = 0; index < toy->comm_count; index++)
        announce(play, rank, index, &toy->comms[index]);
    if (!toy_has_windows(toy))
        return;
    for (int window = 0; window < TOY_WINDOWS; window++) {
        announce(play, rank, TOY_COMMS + window, toy->comms);
        struct entry entry = step_of(rank, SETUP, window, STEP_OPEN, 0);
        entry.window.range = range_of(window, 0, CELLS);
        commit(play, rank, entry, NULL, 0);
    }
    struct entry entry = starting(rank, entry_of(rank, ENTRY_COLLECTIVE, SETUP), SETUP, true);
    entry.collective =
        (struct share){1, rank->process->id, ROOT_UNKNOWN, .pattern = PATTERN_BARRIER};
    commit(play, rank, entry, NULL, 0);
}

static void end(struct play *play, struct rank *rank)
{
    play->first_output->write(play->first_output, rank->process, 1, (const char *)&rank->outcome,
                              sizeof rank->outcome);
    if (play->replay_cache)
        replay_cache_watch_exit(play->replay_cache, rank->process, 0);
    world_process_exited(play->world, rank->process, 0);
}

static void take_turn(struct play *play, struct process *process)
{
    const struct toy *toy = play->toy;
    struct rank *rank = &play->ranks[process->id];
    if (!rank->process) {
        rank->process = process;
        begin(play, rank);
    }
    while (process->running > 0 && play->world->end == WORLD_GOES_ON) {
        if (rank->is_answered) {
            take_reply(play, rank);
        } else if (rank->position < toy->lengths[process->id]) {
            play_call(play, rank, toy->order[process->id][rank->position]);
        } else if (rank->is_finalizing) {
            end(play, rank);
        } else {
            rank->is_finalizing = true;
            commit(play, rank,
                   starting(rank, entry_of(rank, ENTRY_FINALIZE, FINALIZE), FINALIZE, true), NULL,
                   0);
        }
    }
}

/* The runner */

static void deliver(struct world_host *host, const struct thread *thread, const struct reply *reply)
{
    struct play *play = CONTAINER_OF(host, struct play, host);
    struct rank *rank = &play->ranks[thread->process->id];
    if (play->replay_cache && !replay_cache_hear(play->replay_cache, thread, reply))
        return;
    rank->reply = *reply;
    rank->is_answered = true;
}

static void collect(struct output_sink *sink, const struct process *process, int stream,
                    const char *data, size_t bytes)
{
    struct play *play = CONTAINER_OF(sink, struct play, collector);
    for (size_t i = 0; i < bytes; i++)
        play->outcome.results[i] |= (uint8_t)data[i];
    if (play->last_output)
        play->last_output->write(play->last_output, process, stream, data, bytes);
}

static int host_of(struct network *network, int process)
{
    return process;
}

static bool route(struct network *network, int from, int to, struct route *found)
{
    *found = (struct route){.latency = 100 + 70 * ((from * 3 + to) % TOY_RANKS)};
    return true;
}

static void set_up(struct runner *runner, struct run_setup *setup)
{
    static struct network network = {.host_of = host_of, .route = route};
    unsigned features = CONTAINER_OF(runner, struct player, runner)->toy->features;
    setup->world.settings = SETTINGS_STANDARD;
    setup->world.network = &network;
    setup->world.expects_ready_sends = features >> FEATURE_READY & 1;
}

static struct run_result execute(struct runner *runner, struct run_setup *setup)
{
    static _Alignas(4096) unsigned char memory[HEAP_BYTES];
    struct player *player = CONTAINER_OF(runner, struct player, runner);
    _Atomic uint64_t used = 4096;
    memset(memory, 0, 4096);
    struct heap heap = {
        .base = memory, .start = used, .end = HEAP_BYTES, .used = &used, .returns = 64};
    struct play play = {.host = {.reply = deliver, .access = access_cells},
                        .collector.write = collect,
                        .first_output = &play.collector,
                        .last_output = setup->output,
                        .toy = player->toy,
                        .replay_cache = setup->reuses ? player->replay_cache : NULL};
    setup->world.heap = &heap;
    setup->world.host = &play.host;
    struct world *world = play.world = world_new(&setup->world);
    if (play.replay_cache)
        play.first_output = replay_cache_begin_run(play.replay_cache, world, &play.collector);
    world_add_job(world, play.toy->ranks);
    while (world->end == WORLD_GOES_ON) {
        if (world_next_time(world) == VTIME_NEVER) {
            world_stalled(world);
            continue;
        }
        struct process *process = world_advance(world);
        if (process && replay_cache_stands_in(play.replay_cache, process->id)) {
            player->reused_turns++;
            replay_cache_play_turn(play.replay_cache, process);
        } else if (process) {
            take_turn(&play, process);
        }
    }
    bool is_void = play.replay_cache && !replay_cache_end_run(play.replay_cache);
    world_conclude(world);
    struct run_result result = run_result_of(world);
    result.is_void = is_void;
    world_free(world);
    setup->world.heap = NULL;
    setup->world.host = NULL;
    if (setup->reuses)
        player->outcome = play.outcome;
    return result;
}

void player_init(struct player *player, const struct toy *toy)
{
    /* Others change the memory of a rank with a window, so its replies do not define it. */
    *player = (struct player){{.set_up = set_up, .execute = execute},
                              toy,
                              toy_has_windows(toy) ? NULL : replay_cache_new(toy->ranks)};
}

void player_clear(struct player *player)
{
    g_clear_pointer(&player->replay_cache, replay_cache_free);
}
