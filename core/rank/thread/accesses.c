#include "core/rank/thread/accesses.h"

#include "core/rank/buffers/claims.h"
#include "core/rank/buffers/ownership.h"
#include "core/rank/buffers/storage.h"
#include "core/rank/call/site.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"
#include "core/wire/watch_filter.h"

#include <string.h>

enum { THREADS = 16, RUNS = 256, SLOTS = 64, BUFFERS = 32, FREES = 64 };

struct use {
    struct range range;
    bool writes;
    const void *caller; /* of a load or store... */
    site_id site;       /* ...or of an MPI call */
    const char *call;
    uint32_t frees; /* how many there had been */
    struct moment moment;
};

/* Each array is a ring. */
BULKY static struct history {
    struct use runs[RUNS];
    uint64_t count, flushed;
    uint64_t latest[SLOTS]; /* by instruction: the count after its run was added */
} histories[THREADS];
BULKY static struct use buffers[BUFFERS];
BULKY static struct range frees[FREES];
static uint32_t buffer_count, free_count;
static bool are_kept;

bool accesses_are_kept(void)
{
    return are_kept;
}

void accesses_note_free(struct range block)
{
    frees[free_count++ % FREES] = block;
}

SELDOM static bool begin_to_keep(void)
{
    if (call_current() || !sync_sees_atomics() || !scheduler_enter())
        return false;
    are_kept = true;
    ownership_listen();
    link_unlock();
    return true;
}

void mpisim_watch_thread_access(const void *address, size_t bytes, bool store, const void *caller)
{
    if (!scheduler_is_on || !thread_self || thread_self->number >= THREADS ||
        (!are_kept && !begin_to_keep()))
        return;
    struct history *history = &histories[thread_self->number];
    struct range range = {(intptr_t)address, (intptr_t)address + (intptr_t)bytes};
    uint64_t *latest = &history->latest[streak_slot(caller, store) % SLOTS];
    struct use *run = &history->runs[(*latest - 1) % RUNS];
    if (*latest > history->flushed && history->count - *latest < RUNS && run->caller == caller &&
        run->writes == store && range.start <= run->range.end && range.end >= run->range.start) {
        run->range = ranges_joined(run->range, range);
        return;
    }
    history->runs[history->count % RUNS] = (struct use){range, store, caller, .frees = free_count};
    *latest = ++history->count;
}

static bool was_freed_since(const struct use *use)
{
    if (free_count - use->frees > FREES)
        return true;
    for (uint32_t i = use->frees; i != free_count; i++)
        if (ranges_meet(frees[i % FREES], use->range))
            return true;
    return false;
}

/* `now` is the calling thread's. */
static bool races(const struct use *earlier, const struct use *now)
{
    return ranges_meet(earlier->range, now->range) && (earlier->writes || now->writes) &&
           !sync_has_seen(earlier->moment) && !was_freed_since(earlier);
}

static void report(const struct use *buffer, const struct use *other)
{
    call_fault_at(RULE_BUFFER_RACES_WITH_THREAD,
                  AT(.here = other->site ? other->site : site_of_address(other->caller),
                     .owned = buffer->site),
                  .action = other->writes ? "written" : "read",
                  .role = buffer->writes ? "receive buffer" : "send buffer", .owner = buffer->call);
}

void accesses_flush(void)
{
    struct history *history = &histories[thread_self->number % THREADS];
    if (!are_kept || thread_self->number >= THREADS || history->flushed == history->count)
        return;
    struct use *unseen[BUFFERS];
    int unseen_count = 0;
    for (uint32_t i = 0; i < buffer_count && i < BUFFERS; i++)
        if (!sync_has_seen(buffers[i].moment))
            unseen[unseen_count++] = &buffers[i];
    struct moment now = sync_now();
    uint64_t first = (uint64_t)larger((int64_t)history->flushed, (int64_t)history->count - RUNS);
    history->flushed = history->count;
    for (uint64_t at = first; at < history->count; at++) {
        struct use *run = &history->runs[at % RUNS];
        run->moment = now;
        for (int i = 0; i < unseen_count; i++) {
            if (races(unseen[i], run)) {
                report(unseen[i], run);
                unseen[i]->range = (struct range){0};
            }
        }
    }
}

static const struct use *find_rival(const struct use *buffer)
{
    for (uint32_t number = 0; number < scheduler_thread_count() && number < THREADS; number++) {
        const struct history *history = &histories[number];
        /* Once one is known to come before, so are all older ones. */
        for (uint64_t at = history->flushed; at > 0 && history->count - at < RUNS &&
                                             !sync_has_seen(history->runs[(at - 1) % RUNS].moment);
             at--)
            if (races(&history->runs[(at - 1) % RUNS], buffer))
                return &history->runs[(at - 1) % RUNS];
    }
    for (uint32_t i = 0; i < buffer_count && i < BUFFERS; i++)
        if (races(&buffers[i], buffer))
            return &buffers[i];
    return NULL;
}

void accesses_check_buffer(struct buffer buffer, enum access access)
{
    /* The parts of a partitioned buffer are meant to be filled by threads after the start. */
    const char *name = call_current()->info->name;
    if (!are_kept || !buffer.type->dense || strncmp(name, "MPI_Start", strlen("MPI_Start")) == 0)
        return;
    struct use use = {buffer_range(buffer),
                      access == ACCESS_WRITE,
                      NULL,
                      call_site(),
                      name,
                      free_count,
                      sync_now()};
    const struct use *rival = find_rival(&use);
    /* The count of a receive may reach past its variable. */
    if (rival && use.writes) {
        use.range = buffer_range(storage_measure(buffer));
        rival = find_rival(&use);
    }
    if (rival)
        report(&use, rival);
    else
        buffers[buffer_count++ % BUFFERS] = use;
}
