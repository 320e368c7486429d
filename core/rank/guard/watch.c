#include "core/rank/watch.h"

#include "core/rank/guard/claims.h"
#include "core/rank/guard/ownership.h"
#include "core/rank/link.h"
#include "core/rank/site.h"
#include "core/wire/watch_filter.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

enum { STREAKS = 64 }; /* one for each bit of open_streaks */

/* Accesses to a watched region that one instruction has made side by side. */
struct streak {
    const void *caller; /* NULL if there are none */
    struct range range;
    enum access access;
    intptr_t limit; /* up to here it can grow without a look at anything else */
};

bool watch_is_on;
static struct intervals regions;
static struct streak streaks[STREAKS];
static uint64_t open_streaks;

void mpisim_watch_start(void)
{
    if (watch_is_on)
        return;
    /* The probe of 16 bytes reads two counters, so one more follows the last. */
    void *wanted = filter_counter(0, false);
    if (mmap(wanted, 2 * (size_t)FILTER_HALF_BYTES + 1, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != wanted) {
        perror("mpisim: cannot map the table of --watch-memory; build the program without it");
        _exit(2);
    }
    watch_is_on = true;
    if (link_is_open() && !link_channel()->is_watched)
        link_channel()->is_watched = true;
}

static void add_to_counters(unsigned char *counters, size_t count, int change)
{
    typedef unsigned char several __attribute__((vector_size(16), aligned(1), may_alias));
    size_t done = 0;
    for (; done + sizeof(several) <= count; done += sizeof(several))
        *(several *)(counters + done) += (unsigned char)change;
    for (; done < count; done++)
        counters[done] += change;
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

static bool tell_region(void *context, struct interval *interval)
{
    const struct streak *streak = context;
    struct watched *region = CONTAINER_OF(interval, struct watched, interval);
    struct range range = {larger(streak->range.start, region->range.start),
                          smaller(streak->range.end, region->range.end)};
    site_id site = streak->caller ? site_of_address(streak->caller) : call_site();
    region->touched(region, range, streak->access, site);
    return true;
}

static bool note_run(void *access, intptr_t address, int64_t bytes)
{
    struct streak run = {.range = {address, address + bytes}, .access = *(enum access *)access};
    return intervals_visit(&regions, run.range, tell_region, &run);
}

void watch_note_buffer(struct buffer buffer, int64_t bytes, enum access access)
{
    if (regions.root && bytes > 0 && intervals_find(&regions, buffer_range(buffer)))
        buffer_visit(buffer, 0, bytes, note_run, &access);
}

static void close_streak(struct streak *streak)
{
    if (streak->caller)
        intervals_visit(&regions, streak->range, tell_region, streak);
    streak->caller = NULL;
}

void watch_flush(void)
{
    for (; open_streaks; open_streaks &= open_streaks - 1)
        close_streak(&streaks[__builtin_ctzl(open_streaks)]);
}

static bool continues(const struct streak *streak, const struct streak *access)
{
    return streak->caller == access->caller && streak->access == access->access &&
           access->range.start <= streak->range.end && access->range.end >= streak->range.start;
}

static void note_access(struct streak *streak, struct streak access)
{
    ownership_check_access(access.range, access.access);
    if (!intervals_find(&regions, access.range))
        return;
    if (continues(streak, &access)) {
        access.range.start = smaller(access.range.start, streak->range.start);
        access.range.end = larger(access.range.end, streak->range.end);
    } else {
        close_streak(streak);
    }
    access.limit = ownership_next_clash(access.range.end, access.access);
    *streak = access;
    open_streaks |= UINT64_C(1) << (streak - streaks);
}

__attribute__((noinline)) static void check_access(struct streak *streak, struct streak access)
{
    if (call_current() || !link_is_open())
        return;
    struct call call;
    call_begin_aside(&call, access.caller);
    note_access(streak, access);
    call_end(&call, MPI_SUCCESS);
}

void mpisim_watch_access(const void *address, size_t bytes, bool store, const void *caller)
{
    struct range range = {(intptr_t)address, (intptr_t)address + (intptr_t)bytes};
    enum access access = store ? ACCESS_WRITE : ACCESS_READ;
    struct streak *streak = &streaks[((uintptr_t)caller / 16 * 2 + store) % STREAKS];
    if (__libc_single_threaded && streak->caller == caller && range.end <= streak->limit &&
        range.start >= streak->range.start && range.start <= streak->range.end)
        streak->range.end = larger(streak->range.end, range.end);
    else
        check_access(streak, (struct streak){caller, range, access});
}
