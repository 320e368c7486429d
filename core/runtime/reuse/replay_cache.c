#include "core/runtime/reuse/replay_cache.h"

#include "core/runtime/reuse/rank_trace.h"
#include "core/wire/channel.h"
#include "core/world/engine/world.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    MEMORY_LIMIT = 8 << 20,
    PAYLOAD_LIMIT = 1 << 16,
    /* After so many void runs in a row, every rank is real. */
    MISSES_LIMIT = 3,
    /* A rank that has done something new this much more often than not is always real. */
    NOVELTY_LIMIT = 256,
    /* A void run counts as so many new ones, since its real ranks have to be forked again. */
    MISS_NOVELTY = 16,
};

struct cached_rank {
    struct rank_trace rank_trace;
    int novelty;
    bool is_retired;
    bool is_timed;     /* it reads the virtual clock */
    bool must_be_real; /* in the next run */

    bool is_real;
    struct reply_hash reply_hash;
    vtime since;
    const struct segment *segment; /* of a stand-in; NULL if none is known for its replies */
    guint position;
    GPtrArray *learnt; /* the segments of a real rank; NULL if they cannot be used */
    GByteArray *printed[2];
};

struct replay_cache {
    struct output_sink sink;
    struct output_sink *output;
    struct world *world;
    bool is_disabled, saw_effects;
    bool has_missed;
    int misses;
    size_t learnt_bytes; /* in this run */
    int ranks;
    struct cached_rank cached_ranks[];
};

struct replay_cache *replay_cache_new(int ranks)
{
    struct replay_cache *replay_cache =
        g_malloc0(sizeof *replay_cache + (size_t)ranks * sizeof *replay_cache->cached_ranks);
    replay_cache->ranks = ranks;
    return replay_cache;
}

static void forget_all(struct replay_cache *replay_cache)
{
    for (int i = 0; i < replay_cache->ranks; i++)
        rank_trace_forget(&replay_cache->cached_ranks[i].rank_trace);
}

void replay_cache_free(struct replay_cache *replay_cache)
{
    forget_all(replay_cache);
    g_free(replay_cache);
}

bool replay_cache_is_disabled(const struct replay_cache *replay_cache)
{
    return replay_cache->is_disabled;
}

bool replay_cache_saw_effects(const struct replay_cache *replay_cache)
{
    return replay_cache->saw_effects;
}

void replay_cache_miss(struct replay_cache *replay_cache)
{
    replay_cache->has_missed = true;
    world_stop(replay_cache->world, WORLD_UNSATISFIED, NULL);
}

static void disable(struct replay_cache *replay_cache)
{
    replay_cache->is_disabled = true;
    replay_cache_miss(replay_cache);
}

/* NULL for a process that was spawned, and for a rank that is not being learnt. */
static struct cached_rank *recording_of(struct replay_cache *replay_cache,
                                        const struct process *process)
{
    return process->id < replay_cache->ranks && replay_cache->cached_ranks[process->id].learnt
               ? &replay_cache->cached_ranks[process->id]
               : NULL;
}

static void forget(struct cached_rank *cached_rank)
{
    g_clear_pointer(&cached_rank->learnt, g_ptr_array_unref);
    rank_trace_forget(&cached_rank->rank_trace);
}

static void retire(struct cached_rank *cached_rank)
{
    cached_rank->is_retired = true;
    forget(cached_rank);
}

static struct segment *latest_segment(const struct cached_rank *cached_rank)
{
    return cached_rank->learnt->pdata[cached_rank->learnt->len - 1];
}

static bool has_room(struct replay_cache *replay_cache, size_t bytes)
{
    return (replay_cache->learnt_bytes += bytes) <= MEMORY_LIMIT / 2;
}

static void note_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    struct replay_cache *replay_cache = CONTAINER_OF(sink, struct replay_cache, sink);
    if (replay_cache->output)
        replay_cache->output->write(replay_cache->output, process, stream, data, bytes);
    struct cached_rank *cached_rank = recording_of(replay_cache, process);
    if (cached_rank && !has_room(replay_cache, bytes)) {
        retire(cached_rank);
    } else if (cached_rank) {
        if (!cached_rank->printed[stream - 1])
            cached_rank->printed[stream - 1] = g_byte_array_new();
        g_byte_array_append(cached_rank->printed[stream - 1], (const guint8 *)data, (guint)bytes);
    }
}

static void begin_segment(struct cached_rank *cached_rank)
{
    cached_rank->position = 0;
    if (!cached_rank->is_real)
        cached_rank->segment = rank_trace_find(&cached_rank->rank_trace, cached_rank->reply_hash);
    else if (cached_rank->learnt)
        g_ptr_array_add(cached_rank->learnt, segment_new(cached_rank->reply_hash));
}

struct output_sink *replay_cache_begin_run(struct replay_cache *replay_cache, struct world *world,
                                           struct output_sink *output)
{
    replay_cache->sink.write = note_output;
    replay_cache->output = output;
    replay_cache->world = world;
    replay_cache->has_missed = false;
    replay_cache->learnt_bytes = 0;
    for (int i = 0; i < replay_cache->ranks; i++) {
        struct cached_rank *cached_rank = &replay_cache->cached_ranks[i];
        cached_rank->is_real = cached_rank->must_be_real || !cached_rank->rank_trace.segments ||
                               replay_cache->misses >= MISSES_LIMIT;
        cached_rank->reply_hash = (struct reply_hash){{world->setup.settings.hashes_states}};
        cached_rank->since = 0;
        if (cached_rank->is_real && !cached_rank->is_retired)
            cached_rank->learnt = g_ptr_array_new_with_free_func((GDestroyNotify)segment_free);
        begin_segment(cached_rank);
    }
    return &replay_cache->sink;
}

bool replay_cache_stands_in(const struct replay_cache *replay_cache, int process)
{
    return replay_cache && process < replay_cache->ranks &&
           !replay_cache->cached_ranks[process].is_real;
}

static void play_next(struct replay_cache *replay_cache, struct process *process)
{
    struct cached_rank *cached_rank = &replay_cache->cached_ranks[process->id];
    const struct segment *segment = cached_rank->segment;
    struct entry entry;
    if (segment && segment_read(segment, &cached_rank->position, cached_rank->since,
                                replay_cache->world->setup.heap, &entry)) {
        world_commit(replay_cache->world, process, &entry);
    } else if (segment && segment->exits && cached_rank->position == segment->entries->len) {
        for (int i = 0; i < 2; i++)
            if (segment->printed[i])
                note_output(&replay_cache->sink, process, i + 1,
                            (const char *)segment->printed[i]->data, segment->printed[i]->len);
        world_process_exited(replay_cache->world, process, segment->status);
    } else {
        cached_rank->must_be_real = true;
        cached_rank->novelty += MISS_NOVELTY;
        replay_cache_miss(replay_cache);
    }
}

void replay_cache_play_turn(struct replay_cache *replay_cache, struct process *process)
{
    while (process->running > 0 && replay_cache->world->end == WORLD_GOES_ON)
        play_next(replay_cache, process);
}

bool replay_cache_hear(struct replay_cache *replay_cache, const struct thread *thread,
                       const struct reply *reply)
{
    int process = thread->process->id;
    if (!replay_cache_stands_in(replay_cache, process) &&
        !recording_of(replay_cache, thread->process))
        return true;
    struct cached_rank *cached_rank = &replay_cache->cached_ranks[process];
    struct heap *heap = replay_cache->world->setup.heap;
    bool is_comparable = reply_hash_take(&cached_rank->reply_hash, reply, heap, PAYLOAD_LIMIT);
    if (cached_rank->is_timed)
        reply_hash_take_time(&cached_rank->reply_hash, reply->time);
    cached_rank->since = reply->time;
    if (!is_comparable && cached_rank->is_real)
        retire(cached_rank);
    begin_segment(cached_rank);
    if (cached_rank->is_real)
        return true;
    if (!is_comparable)
        cached_rank->segment = NULL;
    else
        reply_release(reply, heap);
    return false;
}

void replay_cache_watch(struct replay_cache *replay_cache, const struct process *process,
                        const struct entry *entry)
{
    if (process_reaches_out(process) || entry->type == ENTRY_CONNECTION)
        disable(replay_cache);
    struct cached_rank *cached_rank = recording_of(replay_cache, process);
    if (cached_rank &&
        !(has_room(replay_cache, sizeof *entry + MIN(entry->payload.bytes, MEMORY_LIMIT)) &&
          segment_add(latest_segment(cached_rank), entry, cached_rank->since,
                      replay_cache->world->setup.heap, PAYLOAD_LIMIT)))
        retire(cached_rank);
}

void replay_cache_watch_exit(struct replay_cache *replay_cache, const struct process *process,
                             int status)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS) {
        replay_cache->saw_effects = true;
        disable(replay_cache);
    }
    /* A signal may have come from outside. */
    struct cached_rank *cached_rank = recording_of(replay_cache, process);
    if (cached_rank && WIFEXITED(status)) {
        latest_segment(cached_rank)->exits = true;
        latest_segment(cached_rank)->status = status;
    }
}

void replay_cache_note_impurities(struct replay_cache *replay_cache, int process,
                                  uint32_t impurities)
{
    if (impurities & (IMPURITY_UNCONFINED | IMPURITY_REACHES_RANK))
        disable(replay_cache);
    struct cached_rank *cached_rank = &replay_cache->cached_ranks[process];
    if (impurities & IMPURITY_READS_REAL_CLOCK)
        retire(cached_rank);
    if (impurities & IMPURITY_READS_VIRTUAL_CLOCK && !cached_rank->is_timed) {
        cached_rank->is_timed = true;
        forget(cached_rank);
    }
}

static void learn(struct cached_rank *cached_rank)
{
    struct segment *last = latest_segment(cached_rank);
    for (int i = 0; last->exits && i < 2; i++)
        last->printed[i] = g_steal_pointer(&cached_rank->printed[i]);
    /* A rank's first run is all new, and says nothing about whether it varies. */
    bool is_first = !cached_rank->rank_trace.segments;
    bool is_new = false;
    while (cached_rank->learnt->len > 0)
        is_new |= rank_trace_learn(&cached_rank->rank_trace,
                                   g_ptr_array_steal_index_fast(cached_rank->learnt, 0));
    cached_rank->must_be_real = is_new && !is_first;
}

bool replay_cache_end_run(struct replay_cache *replay_cache)
{
    /* The fork server may have fallen foul of its own confinement. */
    if (replay_cache->world->end == WORLD_FAILED)
        disable(replay_cache);
    size_t bytes = 0;
    for (int i = 0; i < replay_cache->ranks; i++) {
        struct cached_rank *cached_rank = &replay_cache->cached_ranks[i];
        if (cached_rank->learnt && !replay_cache->has_missed)
            learn(cached_rank);
        if (!replay_cache->has_missed)
            cached_rank->novelty =
                MAX(cached_rank->novelty + (cached_rank->must_be_real ? 1 : -1), 0);
        if (cached_rank->novelty > NOVELTY_LIMIT)
            retire(cached_rank);
        g_clear_pointer(&cached_rank->learnt, g_ptr_array_unref);
        g_clear_pointer(&cached_rank->printed[0], g_byte_array_unref);
        g_clear_pointer(&cached_rank->printed[1], g_byte_array_unref);
        bytes += cached_rank->rank_trace.bytes;
    }
    if (bytes > MEMORY_LIMIT || replay_cache->is_disabled)
        forget_all(replay_cache);
    replay_cache->misses = replay_cache->has_missed ? replay_cache->misses + 1 : 0;
    return !replay_cache->has_missed;
}
