/* interpret.c: plays the ranks of a toy program, by writing their entries. */
#include "checker/schedule/dice.h"
#include "core/world/resource.h"
#include "core/world/wait.h"
#include "tests/unit/toy/toy.h"

#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { CONTEXT = 1, SLOTS = 2 * TOY_LENGTH + 2, HEAP_BYTES = 1 << 24 };

struct rank {
    struct process *process;
    int next;
    int order[TOY_LENGTH + 1]; /* the instruction to run at each step */
    bool is_answered, is_ready_to_retry;
    struct reply reply;
    int asked;         /* the instruction that waits for the reply */
    int owners[SLOTS]; /* the instruction of each pending slot, or -1 */
    struct toy_instruction started[SLOTS];
    struct toy_instruction retry;
    int last_source;
    uint64_t seen;
    struct claim claims[TOY_LENGTH];
};

struct play {
    struct world_host host;
    struct toy_stage *stage;
    struct output_sink *output;
    struct troupe *troupe;
    struct world *world;
    struct resource counter;
    uint64_t value; /* of the counter */
    struct rank ranks[TOY_RANKS];
};

static const struct toy_instruction final_wait = {TOY_WAIT, .tag = WAIT_ALL};

const struct toy_instruction *toy_instruction_at(const struct toy *toy, const struct choice *choice)
{
    int at = choice->site->frames[0].line - 1;
    int rank = choice->thread->process->rank;
    return at < toy->lengths[rank] ? &toy->code[rank][at] : &final_wait;
}

static const struct toy_instruction *instruction_of(const struct play *play,
                                                    const struct rank *rank, int at)
{
    const struct toy *toy = play->stage->toy;
    int id = rank->process->id;
    return at < toy->lengths[id] ? &toy->code[id][at] : &final_wait;
}

static void take_reply(struct world_host *host, const struct thread *thread,
                       const struct reply *reply)
{
    struct play *play = CONTAINER_OF(host, struct play, host);
    struct rank *rank = &play->ranks[thread->process->id];
    if (play->troupe && !troupe_hear(play->troupe, thread, reply))
        return;
    rank->reply = *reply;
    rank->is_answered = true;
}

static void commit(struct play *play, struct rank *rank, struct entry entry, const void *data,
                   size_t bytes)
{
    payload_from(play->world->setup.heap, &entry.payload, data, bytes);
    entry.time = rank->reply.time;
    if (play->troupe)
        troupe_watch(play->troupe, rank->process, &entry);
    world_commit(play->world, rank->process, &entry);
}

/* An entry that starts an operation, for instruction `at`. */
static struct entry starting(struct rank *rank, enum entry_type type, int at,
                             struct toy_instruction instruction)
{
    uint32_t slot = 1;
    while (rank->owners[slot] >= 0)
        slot++;
    rank->owners[slot] = at;
    rank->started[slot] = instruction;
    return (struct entry){.type = type,
                          .flags = instruction.flags & TOY_NONBLOCKING ? 0 : ENTRY_THEN_WAIT,
                          .site = (site_id)at + 1,
                          .slot = slot};
}

static bool polls(const struct play *play, const struct toy_instruction *instruction)
{
    return instruction->flags & TOY_POLLS &&
           !(instruction->flags & TOY_LOOPS && play->stage->blocks_in_loops);
}

static void transfer(struct play *play, struct rank *rank, int at, struct toy_instruction message)
{
    if (message.peer == TOY_LAST_SOURCE)
        message.peer = rank->last_source;
    bool sends = message.code == TOY_SEND;
    struct entry entry = starting(rank, sends ? ENTRY_SEND : ENTRY_RECEIVE, at, message);
    entry.message.context = CONTEXT;
    entry.message.member = rank->process->id;
    entry.message.peer = message.peer;
    entry.message.tag = message.tag;
    entry.message.mode = message.flags & TOY_SYNCHRONOUS ? SEND_SYNCHRONOUS
                         : message.code == TOY_PROBE     ? RECEIVE_PROBE
                                                         : 0;
    entry.message.poll = polls(play, &message);
    entry.flags |= rank->reply.advice.comparison ? ENTRY_REPEATS : 0;
    /* The length of a message tells which one it is. */
    static const char data[TOY_LENGTH];
    size_t bytes = sends ? (size_t)at : 0;
    for (int back = 1; back <= MIN(at, 2); back++)
        if (instruction_of(play, rank, at - back)->code == TOY_STARTALL)
            entry.site -= (site_id)back;
    entry.message.capacity = TOY_LENGTH;
    commit(play, rank, entry, data, bytes);
}

static void join(struct play *play, struct rank *rank, int at, struct toy_instruction collective)
{
    static const char data[1];
    enum collective_pattern pattern = collective.tag;
    bool is_root = rank->process->id == collective.peer;
    bool sends = pattern != PATTERN_BARRIER && (pattern != PATTERN_BCAST || is_root);
    bool receives = pattern == PATTERN_SCAN || (pattern == PATTERN_BCAST && !is_root) ||
                    (pattern == PATTERN_GATHER && is_root);
    struct entry entry = starting(rank, ENTRY_COLLECTIVE, at, collective);
    entry.collective = (struct share){
        .context = CONTEXT,
        .member = rank->process->id,
        .root = pattern_has_root(pattern) ? collective.peer : ROOT_UNKNOWN,
        .pattern = pattern,
        .flags = (sends ? SHARE_SENDS : 0) | (receives ? SHARE_RECEIVES : 0),
        .op = pattern == PATTERN_SCAN ? OP_OF_USER : 0,
        .send.bytes = sends,
        .receive.bytes = receives,
    };
    commit(play, rank, entry, data, sends);
}

static void await(struct play *play, struct rank *rank, int at, struct toy_instruction wait,
                  uint32_t only)
{
    /* In the order of their instructions, whichever started first. */
    uint32_t slots[SLOTS];
    size_t count = 0;
    for (int owner = 0; owner < TOY_LENGTH; owner++)
        for (uint32_t slot = 1; slot < SLOTS; slot++)
            if (rank->owners[slot] == owner && (!only || slot == only))
                slots[count++] = slot;
    struct entry entry = {.type = ENTRY_WAIT, .site = (site_id)at + 1};
    entry.wait.mode = (uint16_t)wait.tag;
    entry.wait.poll = polls(play, &wait);
    entry.flags |= rank->reply.advice.comparison ? ENTRY_REPEATS : 0;
    if (count > 0)
        commit(play, rank, entry, slots, count * sizeof *slots);
}

static void cancel(struct play *play, struct rank *rank, int at)
{
    uint32_t slot = 1;
    while (slot < SLOTS &&
           (rank->owners[slot] < 0 || !(rank->started[slot].flags & TOY_CANCELLED_LATER)))
        slot++;
    if (slot == SLOTS)
        return;
    commit(play, rank, (struct entry){.type = ENTRY_CANCEL, .slot = slot}, "", 0);
    await(play, rank, at, final_wait, slot);
}

static void read_counter(struct world *world, struct claim *claim)
{
    struct play *play = CONTAINER_OF(claim->resource, struct play, counter);
    claim->operation->result.bytes = (int64_t)play->value;
    if (!claim->shared)
        play->value = play->value * TOY_RANKS + (uint64_t)claim->thread->process->id + 1;
    operation_complete(world, claim->operation, world->now);
}

static void claim_counter(struct play *play, struct rank *rank, int at, struct toy_instruction use)
{
    static const struct operation_class class = {OPERATION_OTHER};
    struct thread *thread = process_thread(rank->process, 0);
    struct entry entry = starting(rank, ENTRY_TYPES, at, use);
    struct claim *claim = &rank->claims[at];
    *claim = (struct claim){.operation = operation_new(play->world, thread, &entry, &class),
                            .shared = use.flags & TOY_SHARED,
                            .brief = true,
                            .granted = read_counter};
    operation_announce(play->world, claim->operation);
    resource_claim(play->world, &play->counter, claim, thread->clock + 1);
    wait_commit_implied(play->world, thread, &entry);
}

static void swap_next(struct rank *rank)
{
    int first = rank->order[rank->next];
    rank->order[rank->next] = rank->order[rank->next + 1];
    rank->order[rank->next + 1] = first;
}

static void execute(struct play *play, struct rank *rank, int at)
{
    struct toy_instruction instruction = *instruction_of(play, rank, at);
    rank->asked = at;
    switch (instruction.code) {
    case TOY_COLLECTIVE:
        join(play, rank, at, instruction);
        break;
    case TOY_WAIT:
        await(play, rank, at, instruction, 0);
        break;
    case TOY_CANCEL:
        cancel(play, rank, at);
        break;
    case TOY_STARTALL:
        commit(play, rank,
               (struct entry){.type = ENTRY_STARTALL, .site = (site_id)at + 1, .startall.count = 2},
               "", 0);
        break;
    case TOY_CLAIM:
        claim_counter(play, rank, at, instruction);
        break;
    case TOY_SWAP_IF:
        if (rank->last_source == instruction.peer)
            swap_next(rank);
        break;
    default:
        transfer(play, rank, at, instruction);
    }
}

/* Returns a digest of the result, or 0 if there is none. */
static uint64_t take_completion(struct play *play, struct rank *rank, struct completion *completion)
{
    int owner = rank->owners[completion->slot];
    struct toy_instruction started = rank->started[completion->slot];
    rank->owners[completion->slot] = -1;
    payload_release(play->world->setup.heap, &completion->payload);
    if (completion->flags & COMPLETION_NOTHING)
        return 0;
    uint64_t result = completion->flags;
    if (completion->flags & COMPLETION_CANCELLED) {
        started.flags &= TOY_SYNCHRONOUS;
        rank->retry = started;
        rank->is_ready_to_retry = true;
    } else if (started.code == TOY_CLAIM) {
        result = (uint64_t)completion->bytes;
    } else if (started.code == TOY_RECEIVE || started.code == TOY_PROBE) {
        rank->last_source = completion->source;
        result = dice_mix((uint64_t)completion->source, (uint64_t)completion->bytes);
    }
    return dice_mix((uint64_t)owner, result);
}

static void absorb(struct play *play, struct rank *rank)
{
    struct heap *heap = play->world->setup.heap;
    struct reply *reply = &rank->reply;
    const struct toy_instruction *asked = instruction_of(play, rank, rank->asked);
    rank->is_answered = false;
    void *many = payload_data(heap, &reply->payload);
    if (asked->code == TOY_STARTALL && *(const int *)many == 1)
        swap_next(rank);

    struct completion *completions = reply->count > REPLY_COMPLETIONS ? many : reply->completions;
    uint64_t results = 0;
    for (uint32_t i = 0; i < reply->count; i++)
        results += take_completion(play, rank, &completions[i]);
    payload_release(heap, &reply->payload);
    if (results == 0 && asked->flags & TOY_LOOPS)
        rank->next--;
    else
        rank->seen = dice_mix(rank->seen, results);
}

static void begin(struct play *play, struct rank *rank)
{
    const struct toy *toy = play->stage->toy;
    int id = rank->process->id;
    for (int at = 0; at <= toy->lengths[id]; at++) {
        char text[PAYLOAD_INLINE_BYTES];
        int bytes = snprintf(text, sizeof text, "MPI_Toy%d\n:%d toy%d",
                             instruction_of(play, rank, at)->code, at + 1, id);
        commit(play, rank, (struct entry){.type = ENTRY_SITE, .site = (site_id)at + 1}, text,
               (size_t)bytes);
        rank->order[at] = at;
    }
    struct entry entry = {.type = ENTRY_COMMUNICATOR, .site = 1, .communicator = {CONTEXT, 1, id}};
    commit(play, rank, entry, &(struct process_range){0, toy->ranks, 1},
           sizeof(struct process_range));
    memset(rank->owners, -1, sizeof rank->owners);
}

static void take_turn(struct play *play, struct process *process)
{
    struct rank *rank = &play->ranks[process->id];
    if (troupe_stands_in(play->troupe, process->id)) {
        play->stage->turns_stood_in++;
        troupe_play_turn(play->troupe, process);
        return;
    }
    if (!rank->process) {
        rank->process = process;
        begin(play, rank);
    }
    while (process->running > 0 && play->world->end == WORLD_GOES_ON) {
        if (rank->is_answered) {
            absorb(play, rank);
        } else if (rank->is_ready_to_retry) {
            rank->is_ready_to_retry = false;
            transfer(play, rank, rank->asked, rank->retry);
        } else if (rank->next <= play->stage->toy->lengths[process->id]) {
            execute(play, rank, rank->order[rank->next++]);
        } else {
            struct output_sink *output = play->output;
            if (output)
                output->write(output, process, 1, (const char *)&rank->seen, sizeof rank->seen);
            if (play->troupe)
                troupe_watch_exit(play->troupe, process, 0);
            world_process_exited(play->world, process, 0);
        }
    }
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

static struct run_setup set_up(struct stage *stage, struct findings *findings,
                               enum trial_manner manner)
{
    static struct network network = {.host_of = host_of, .route = route};
    return (struct run_setup){.world = {.settings = SETTINGS_STANDARD,
                                        .network = &network,
                                        .findings = findings_sink(findings)}};
}

static struct run_result run(struct stage *stage, struct run_setup *setup,
                             struct findings *findings, enum trial_manner manner)
{
    static _Alignas(4096) unsigned char memory[HEAP_BYTES];
    static struct play play;
    _Atomic uint64_t used = 4096;
    memset(memory, 0, 4096);
    struct heap heap = {
        .base = memory, .start = used, .end = HEAP_BYTES, .used = &used, .returns = 64};
    play = (struct play){
        {.reply = take_reply}, CONTAINER_OF(stage, struct toy_stage, stage), setup->output};
    setup->world.heap = &heap;
    setup->world.host = &play.host;
    struct world *world = play.world = world_new(&setup->world);
    play.troupe = manner == TRIAL_QUICK ? play.stage->troupe : NULL;
    if (play.troupe)
        play.output = troupe_begin_run(play.troupe, world, setup->output);
    world_add_job(world, play.stage->toy->ranks);
    while (world->end == WORLD_GOES_ON) {
        struct process *process;
        if (world_next_time(world) == VTIME_NEVER)
            world_stalled(world);
        else if ((process = world_advance(world)))
            take_turn(&play, process);
    }
    bool spoiled = play.troupe && !troupe_end_run(play.troupe);
    world_conclude(world);
    world_free(world);
    setup->world.heap = NULL;
    return (struct run_result){.spoiled = spoiled};
}

struct toy_stage toy_stage(const struct toy *toy, bool blocks_in_loops)
{
    return (struct toy_stage){{.set_up = set_up, .run = run}, toy, blocks_in_loops};
}
