#include "core/rank/buffers/watch.h"

#include "core/rank/buffers/checksum.h"
#include "core/rank/buffers/claims.h"
#include "core/rank/buffers/ownership.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/site.h"
#include "core/rank/transport/link.h"
#include "core/wire/watch_filter.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The simulator takes scattered runs far faster when many of them come in order. */
enum { BATCH_RUNS = 1 << 20, KEPT_CAPACITY = 4096 };

/* An instruction gets marks once its jumps have cost as much as a pass over those will. */
enum { SHORT_RUN_BYTES = 64, FEWEST_JUMPS = 64, REGION_BYTES_PER_JUMP = 2048 };
enum { ALL_MARKED_BYTES_BITS = 33 };

/* Runs that one instruction, or the current MPI call, has accessed in one region. */
struct batch {
    const void *caller; /* NULL for the call */
    enum access access;
    const struct interval *region;
    struct runs runs;
    int64_t jumps; /* after a short run, or backwards */
};

bool watch_is_on, watch_has_unseen_order;
static struct intervals regions;

/* In each slot, the streak is the latest run of an instruction, and the batch has the others.
 */
static struct streak *const streaks = FILTER_STREAKS;
BULKY static struct batch batches[STREAK_SLOTS];
static uint64_t open_slots[STREAK_SLOTS / 64], open_words;
static int64_t all_marked_bytes;

void mpisim_watch_start(void)
{
    if (link_is_open() && !link_channel()->is_watched)
        link_channel()->is_watched = true;
    if (watch_is_on)
        return;
    void *wanted = filter_counter(0, false);
    if (mmap(wanted, FILTER_BYTES, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != wanted) {
        perror("mpisim: cannot map the table of --watch-memory; build the program without it");
        _exit(2);
    }
    watch_is_on = true;
}

/* What does not fit in a counter, for bytes that hundreds of sends read at once. */
static uint32_t *excess_of(const unsigned char *counter)
{
    static uint32_t *excess;
    if (!excess && !(excess = calloc(2 * (size_t)FILTER_HALF_BYTES, sizeof *excess)))
        call_unsupported("there is no memory for the table of --watch-memory");
    return &excess[counter - filter_counter(0, false)];
}

static void add_to_each(unsigned char *counters, size_t count, int change)
{
    for (unsigned char *counter = counters; counter < counters + count; counter++) {
        if (*counter == UCHAR_MAX && (change > 0 || *excess_of(counter) > 0))
            *excess_of(counter) += change;
        else
            *counter += change;
    }
}

static void add_to_counters(unsigned char *counters, size_t count, int change)
{
    typedef unsigned char several __attribute__((vector_size(16), aligned(1), may_alias));
    size_t plain = 0;
    if (count >= sizeof(several) && !memchr(counters, UCHAR_MAX, count))
        for (; plain + sizeof(several) <= count; plain += sizeof(several))
            *(several *)(counters + plain) += (unsigned char)change;
    add_to_each(counters + plain, count - plain, change);
}

static void mark(struct range range, bool store, int change)
{
    intptr_t first = range.start >> FILTER_GRANULE_BITS;
    intptr_t count =
        smaller(((range.end - 1) >> FILTER_GRANULE_BITS) + 1 - first, FILTER_HALF_BYTES);
    intptr_t before_wrap = smaller(count, FILTER_HALF_BYTES - first % FILTER_HALF_BYTES);
    add_to_counters(filter_counter(first << FILTER_GRANULE_BITS, store), before_wrap, change);
    if (count > before_wrap)
        add_to_counters(filter_counter(0, store), count - before_wrap, change);
}

struct marking {
    enum access owned_for;
    int change;
};

static bool mark_run(void *context, intptr_t address, int64_t bytes)
{
    const struct marking *marking = context;
    struct range range = {address, address + bytes};
    mark(range, true, marking->change);
    if (marking->owned_for == ACCESS_WRITE)
        mark(range, false, marking->change);
    return true;
}

void watch_mark_buffer(struct buffer buffer, enum access access, int change)
{
    buffer_visit(buffer, 0, buffer_bytes(buffer), mark_run, &(struct marking){access, change});
}

static void mark_region(const struct watched *watched, int change)
{
    if (watch_is_on)
        mark_run(&(struct marking){ACCESS_WRITE, change}, watched->range.start,
                 watched->range.end - watched->range.start);
}

void watch_begin(struct watched *watched)
{
    if (watched->range.end <= watched->range.start)
        return;
    if (intervals_find(&regions, watched->range))
        call_gap("this memory lies in another window too, and one-sided accesses through the two "
                 "were not compared with each other");
    watched->interval.range = watched->range;
    intervals_add(&regions, &watched->interval);
    mark_region(watched, 1);
}

void watch_end(struct watched *watched)
{
    if (watched->range.end <= watched->range.start)
        return;
    watch_flush();
    intervals_remove(&regions, &watched->interval);
    mark_region(watched, -1);
}

static struct watched *region_of(struct interval *interval)
{
    return CONTAINER_OF(interval, struct watched, interval);
}

static bool tell_region(void *context, struct interval *interval)
{
    const struct batch *batch = context;
    struct watched *region = region_of(interval);
    struct runs inside = {0};
    for (size_t i = 0; i < batch->runs.count; i++)
        if (ranges_meet(batch->runs.items[i], region->range))
            runs_add(&inside, ranges_shared(batch->runs.items[i], region->range));
    if (inside.count > 0)
        region->touched(region, inside, batch->access,
                        batch->caller ? site_of_address(batch->caller) : call_site());
    free(inside.items);
    return true;
}

static void hand_on(struct batch *batch)
{
    struct runs *runs = &batch->runs;
    if (runs->count == 0)
        return;
    runs_sort(runs);
    intervals_visit(&regions, (struct range){runs->items->start, runs->items[runs->count - 1].end},
                    tell_region, batch);
    runs->count = 0;
    if (runs->capacity > KEPT_CAPACITY) {
        free(runs->items);
        *runs = (struct runs){0};
    }
}

static bool extend_batch(void *context, intptr_t address, int64_t bytes)
{
    struct batch *batch = context;
    struct range run = {address, address + bytes};
    const struct interval *region = intervals_find(&regions, run);
    if (!region)
        return true;
    if (region != batch->region || batch->runs.count == BATCH_RUNS)
        hand_on(batch);
    batch->region = region;
    runs_add(&batch->runs, run);
    return true;
}

void watch_note_buffer(struct buffer buffer, int64_t bytes, enum access access)
{
    if (!regions.root || bytes == 0 || !intervals_find(&regions, buffer_range(buffer)))
        return;
    struct batch batch = {.access = access};
    buffer_visit(buffer, 0, bytes, extend_batch, &batch);
    hand_on(&batch);
    free(batch.runs.items);
}

void mpisim_script_access(void *address, int64_t bytes, bool is_store)
{
    struct call call;
    call_begin_aside(&call, NULL);
    watch_note_buffer((struct buffer){address, bytes, datatype_predefined(MPI_BYTE)}, bytes,
                      is_store ? ACCESS_WRITE : ACCESS_READ);
    call_end(&call, MPI_SUCCESS);
}

static void end_streak(const struct streak *streak, struct batch *batch)
{
    extend_batch(batch, streak->range.start, streak->range.end - streak->range.start);
}

static size_t mark_words(struct range region)
{
    return (size_t)(range_bytes(region) + MARKS_PER_WORD - 1) / MARKS_PER_WORD;
}

static void consider_marks(struct streak *streak, struct batch *batch, struct range region,
                           struct range next)
{
    int64_t bytes = range_bytes(region);
    batch->jumps += range_bytes(streak->range) < SHORT_RUN_BYTES || next.end == streak->range.start;
    if (streak->marks || !__libc_single_threaded ||
        batch->jumps < FEWEST_JUMPS + bytes / REGION_BYTES_PER_JUMP ||
        (all_marked_bytes + bytes) >> ALL_MARKED_BYTES_BITS)
        return;
    streak->marks = memory_new(mark_words(region), sizeof *streak->marks);
    streak->region = region;
    all_marked_bytes += bytes;
}

/* They go in pieces, which stay in the cache on their way. */
static void hand_on_marks(struct streak *streak, struct batch *batch)
{
    intptr_t start = 0;
    uint64_t is_inside = 0;
    for (size_t i = 0, count = mark_words(streak->region); i <= count; i++) {
        uint64_t word = i < count ? streak->marks[i] : 0;
        for (uint64_t edges = word ^ (word << 1 | is_inside); edges; edges &= edges - 1) {
            intptr_t at =
                streak->region.start + (intptr_t)i * MARKS_PER_WORD + __builtin_ctzl(edges);
            if (is_inside)
                runs_add(&batch->runs, (struct range){start, at});
            start = at;
            is_inside ^= 1;
        }
        if (batch->runs.count >= KEPT_CAPACITY - MARKS_PER_WORD)
            hand_on(batch);
    }
    hand_on(batch);
    all_marked_bytes -= range_bytes(streak->region);
    free(streak->marks);
    streak->marks = NULL;
}

static void close_slot(int slot)
{
    if (!streaks[slot].caller)
        return;
    end_streak(&streaks[slot], &batches[slot]);
    hand_on(&batches[slot]);
    if (streaks[slot].marks)
        hand_on_marks(&streaks[slot], &batches[slot]);
    batches[slot].jumps = 0;
    streaks[slot].caller = NULL;
}

void watch_flush(void)
{
    for (; open_words; open_words &= open_words - 1) {
        int word = __builtin_ctzl(open_words);
        for (; open_slots[word]; open_slots[word] &= open_slots[word] - 1)
            close_slot(word * 64 + __builtin_ctzl(open_slots[word]));
    }
}

void watch_expect_threads(void)
{
    for (int slot = 0; open_words && slot < STREAK_SLOTS; slot++)
        streaks[slot].limit = 0;
}

void mpisim_watch_unseen_order(void)
{
    watch_has_unseen_order = true;
}

/* Lets transfers arrive, for about as long as the loop has taken. A loop that only computes with
 * these bytes finds them as they were. */
static void pause_spin(struct range range, struct interval *interval)
{
    enum { PAUSE_NS = 10000000 };
    struct buffer bytes = {as_pointer(range.start), range.end - range.start,
                           datatype_predefined(MPI_BYTE)};
    uint64_t before = checksum_of(bytes, bytes.count);
    bool is_alone = __libc_single_threaded;
    watch_flush();
    link_spend(PAUSE_NS);
    link_ask(&(struct entry){.type = ENTRY_PAUSE});
    if (is_alone && checksum_of(bytes, bytes.count) != before)
        region_of(interval)->awaited(region_of(interval));
}

void watch_flush_aside(void)
{
    if (!open_words)
        return;
    struct call call;
    call_begin_aside(&call, NULL);
    watch_flush();
    call_end(&call, MPI_SUCCESS);
}

static void note_access(int slot, struct range range, enum access access, const void *caller)
{
    struct streak *streak = &streaks[slot];
    struct batch *batch = &batches[slot];
    ownership_check_access(range, access);
    struct interval *region = intervals_find(&regions, range);
    if (!region)
        return;
    /* Marks do not tell a loop that waits from one that looks things up, so it begins anew. */
    bool is_stuck = streak->caller == caller && streak->repeats >= SPIN_REPEATS;
    if (is_stuck && !streak->marks)
        pause_spin(streak->range, region);
    if (streak->caller != caller || is_stuck) {
        close_slot(slot);
        *streak = (struct streak){caller};
    } else {
        consider_marks(streak, batch, region->range, range);
        if (range.start <= streak->range.end && range.end >= streak->range.start)
            range = ranges_joined(range, streak->range);
        else
            end_streak(streak, batch);
    }
    streak->range = range;
    /* With several threads, every access has to be seen. */
    streak->limit = __libc_single_threaded ? ownership_next_clash(range.end, access) : 0;
    batch->caller = caller;
    batch->access = access;
    open_slots[slot / 64] |= UINT64_C(1) << slot % 64;
    open_words |= UINT64_C(1) << slot / 64;
}

void mpisim_watch_access(const void *address, size_t bytes, bool store, const void *caller)
{
    if (streak_extend(address, bytes, store, caller) || call_current() || !link_is_open())
        return;
    struct call call;
    call_begin_aside(&call, caller);
    note_access(streak_slot(caller, store),
                (struct range){(intptr_t)address, (intptr_t)address + (intptr_t)bytes},
                store ? ACCESS_WRITE : ACCESS_READ, caller);
    call_end(&call, MPI_SUCCESS);
}
