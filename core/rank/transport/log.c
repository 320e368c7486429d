/* log.c: writes the process's log, and wakes the simulator to read it. */
#include "core/rank/call/call.h"
#include "core/rank/transport/late_read.h"
#include "core/rank/transport/state.h"

#include <signal.h>

struct entry link_entry(enum entry_type type)
{
    return (struct entry){.type = type, .site = call_site()};
}

static void mark_if_first_of_call(struct entry *entry)
{
    /* These depend on which checks and reports are on, and say nothing of what the call does. */
    bool aside = entry->type < ENTRY_INIT || entry->type == ENTRY_BUFFER ||
                 entry->type == ENTRY_RECLAIM || entry->type == ENTRY_EXTRA_THREADS ||
                 entry->type == ENTRY_FACT || entry->type == ENTRY_LOOK ||
                 entry->type == ENTRY_THREAD_STEP;
    struct call *call = call_current();
    if (aside || !call || call->logged || entry->site != call->site)
        return;
    call->logged = true;
    entry->flags |= ENTRY_OPENS_CALL;
}

void link_rouse(void)
{
    struct channel *channel = link_state.channel;
    if (link_state.settings.core_per_rank && atomic_load(&channel->asleep) &&
        atomic_exchange(&channel->asleep, 0))
        channel_ring(channel);
}

void link_wake_reader(void)
{
    struct lane *lane = link_state.lane;
    if (!link_state.self_serving &&
        atomic_load_explicit(&lane->reader_sleeps, memory_order_relaxed) &&
        atomic_exchange(&lane->reader_sleeps, 0))
        channel_ring(link_state.channel);
}

static void append(struct entry *entry)
{
    struct lane *lane = link_state.lane;
    while (link_state.written - link_state.read == link_state.capacity) {
        link_rouse();
        signal_word_await(&lane->read, link_state.read, link_state.channel);
        link_state.read = atomic_load(&lane->read.value);
        if (link_state.written - link_state.read > link_state.capacity)
            link_stop_for_damage();
    }
    if (link_state.debug_stop != 0 && link_state.written + 1 == link_state.debug_stop)
        raise(SIGTRAP);
    link_state.latest_clock = larger(link_state.latest_clock, entry->time);
    struct entry *logged = &lane->log[link_state.written & (link_state.capacity - 1)];
    entry->flags |= link_state.is_ahead ? ENTRY_AHEAD : 0;
    memcpy(logged, entry, sizeof *entry);
    logged->seal = entry_seal(entry, link_state.written);
    entry->flags &= ~ENTRY_AHEAD;
    link_state.is_ahead = false;
    atomic_store_explicit(&lane->written, ++link_state.written, memory_order_release);
    link_wake_reader();
    entry_prefetch(&lane->log[link_state.written & (link_state.capacity - 1)], true);
}

static void append_call(const struct entry *entry, call_id call, call_id outer,
                        enum call_stage stage)
{
    append(&(struct entry){.type = ENTRY_FACT,
                           .thread = entry->thread,
                           .site = entry->site,
                           .time = entry->time,
                           .fact = {FACT_CALL, .call = call, .outer = outer, .stage = stage}});
}

/* Says which call the entry is of, unless the simulator knows. */
static void tell_call(const struct entry *entry, bool is_kept)
{
    struct call *call = call_current();
    bool is_aside = entry->type < ENTRY_INIT && entry->type != ENTRY_FINDING;
    if (is_aside || !call || (call->is_told && !is_kept) || entry->site != call->site ||
        !call_identify())
        return;
    append_call(entry, call->id, call->outer ? call->outer->id : 0,
                is_kept ? CALL_KEEPS_ENTRY : CALL_GOES_ON);
    call->is_told = true;
    if (call->outer)
        call->outer->is_told = false;
}

static void append_kept(struct entry *entry, call_id call)
{
    if (call)
        append_call(entry, call, 0, CALL_RELEASES_ENTRY);
    if (call_current())
        call_current()->is_told = false;
    append(entry);
}

void link_append(struct entry *entry)
{
    mark_if_first_of_call(entry);
    bool is_kept = late_read_is_pending && late_read_keeps(entry, append_kept);
    if (link_state.settings.shown)
        tell_call(entry, is_kept);
    if (!is_kept)
        append(entry);
}

bool link_is_self_serving(void)
{
    return link_state.self_serving;
}

void link_set_self_serving(bool self_serving)
{
    if (link_state.self_serving != self_serving)
        atomic_store(&link_state.lane->self_serving, self_serving);
    link_state.self_serving = self_serving;
}

uint32_t link_position(void)
{
    return link_state.written;
}
