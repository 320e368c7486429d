#include "core/rank/thread/race.h"

#include "core/common/hash.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/site.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/request/request.h"
#include "core/rank/thread/callers.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

enum { PLACES = 1024, THREADS = 64 };

static const struct {
    struct call_info info; /* names the choice in a schedule */
    unsigned limit;
} kinds[] = {
    [RACE_LOCK] = {{"lock"}, 8},     [RACE_ATOMIC] = {{"atomic"}, 4}, [RACE_WORK] = {{"work"}, 2},
    [RACE_WAKING] = {{"waking"}, 0}, [RACE_MESSAGE] = {.limit = 32},
};

BULKY static uint16_t visits[THREADS][PLACES];
static bool is_told[PLACES]; /* as untried */
static THREAD_LOCAL bool is_assumed;
static bool has_unseen_code;
static const void *early_race; /* the place of one before MPI had started */

/* Only the address within its page is the same in every run. */
static size_t place_of(const void *caller)
{
    return (uintptr_t)caller / 4 % PLACES;
}

bool race_is_fresh(const void *caller, unsigned limit)
{
    uint16_t *count = &visits[thread_self->number % THREADS][place_of(caller)];
    return *count < limit && ++*count;
}

static void tell_untried(site_id site)
{
    link_write(&(struct entry){
        .type = ENTRY_THREAD_STEP, .site = site, .thread_step.kind = THREAD_STEP_UNTRIED});
}

static void tell_untried_at(const void *caller)
{
    if (link_is_open())
        tell_untried(site_of_address(caller));
    else
        early_race = caller;
}

static void ask_for_turn(const void *object)
{
    struct entry entry = link_entry(ENTRY_THREAD_STEP);
    entry.thread_step = (struct thread_step){THREAD_STEP_TURN, .object = (uintptr_t)object};
    request_perform(&entry);
}

static unsigned ask_for_further_turns(void)
{
    struct entry entry = {.type = ENTRY_PROCESS};
    entry.process.event = PROCESS_LACKS_TURNS;
    entry.process.nth = 1;
    return (unsigned)smaller(link_ask(&entry)->completions[0].bytes, INT16_MAX);
}

static bool has_turn_left(const void *place, enum race_kind kind)
{
    static bool has_asked;
    static unsigned further;
    if (race_is_fresh(place, kinds[kind].limit + further))
        return true;
    if (has_asked)
        return false;
    has_asked = true;
    further = ask_for_further_turns();
    return race_is_fresh(place, kinds[kind].limit + further);
}

/* Returns whether the order of this visit and the one before it is one that will not be varied. */
static bool note_visit(const void *object, bool is_asked, const void *caller)
{
    struct visit *visit = sync_visit_of(object);
    bool is_untried = visit->thread != 0 && visit->thread != thread_self->number + 1 &&
                      !(is_asked && visit->was_asked) && !is_told[place_of(caller)];
    visit->thread = thread_self->number + 1;
    visit->was_asked = is_asked;
    is_told[place_of(caller)] |= is_untried;
    return is_untried;
}

site_id race_for(const void *object, enum race_kind kind, const void *caller)
{
    if (!scheduler_is_outermost() || lifecycle_is_finalized())
        return 0;
    /* The visit names the holder of a lock, so a race for it is kept beside that. */
    const void *key = (const char *)object + 1;
    bool asks = link_is_open() && has_turn_left(caller, kind);
    struct call call = {0};
    if (asks) {
        call_begin_aside(&call, caller);
        call.info = &kinds[kind].info;
        call.site = site_of_wrapper(&call);
        ask_for_turn(key);
        call_end(&call, MPI_SUCCESS);
    }
    if (note_visit(key, asks, caller))
        tell_untried_at(caller);
    return call.site;
}

/* A receiver can tell the order of any two messages from one rank, and any two receives on one
 * communicator may fit the same message. */
void race_to_post(const struct entry *entry)
{
    if (lifecycle_thread_level() != MPI_THREAD_MULTIPLE || entry->flags & ENTRY_INTERNAL)
        return;
    uint64_t queue = entry->type == ENTRY_SEND ? (uint64_t)entry->message.peer + 1 : 0;
    const void *key = as_pointer((intptr_t)(hash_mix(entry->message.context, queue) | 1));
    const void *place = as_pointer((intptr_t)call_current()->caller + 4L * entry->type);
    bool asks = has_turn_left(place, RACE_MESSAGE);
    if (asks)
        ask_for_turn(key);
    if (note_visit(key, asks, place))
        tell_untried(call_site());
}

void race_leave_untried(const void *caller)
{
    if (!is_told[place_of(caller)])
        tell_untried_at(caller);
    is_told[place_of(caller)] = true;
}

void race_note_assumed(void)
{
    is_assumed = true;
}

/* Beside the object are its latest store, and its latest load. */
void race_note_volatile(const void *object, bool stores, const void *caller)
{
    if (!scheduler_is_outermost() || lifecycle_is_finalized())
        return;
    struct visit *store = sync_visit_of((const char *)object + 1), *load = sync_visit_of(object);
    if (!sync_has_seen(store->moment) || (stores && !sync_has_seen(load->moment)))
        race_leave_untried(caller);
    /* An earlier load that this one does not follow must not be forgotten. */
    if (stores || sync_has_seen(load->moment))
        (stores ? store : load)->moment = sync_now();
}

void race_note_code(const void *function)
{
    enum caller_kind kind = caller_kind_of(function);
    has_unseen_code |= kind != CALLER_POOL &&
                       (!sync_sees_atomics() || (kind == CALLER_LIBRARY && python_is_loaded) ||
                        (kind == CALLER_PROGRAM && watch_unwatched_module(function)));
}

void race_tell_gaps(void)
{
    static bool has_told, has_told_of_code;
    if (has_unseen_code && !has_told_of_code)
        link_write(
            &(struct entry){.type = ENTRY_THREAD_STEP, .thread_step.kind = THREAD_STEP_UNSEEN});
    has_told_of_code = has_unseen_code;
    if (early_race)
        tell_untried_at(early_race);
    early_race = NULL;
    if (is_assumed && !has_told)
        tell_untried(call_site());
    has_told |= is_assumed;
}
