#include "core/rank/call/threads.h"

#include "core/rank/buffers/watch.h"
#include "core/rank/comm/comm.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/thread/accesses.h"
#include "core/rank/thread/life.h"
#include "core/rank/thread/probes.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <utlist.h>

enum { OVERLAPS_PER_PLACE = 4, REMEMBERED = 64 };

/* Defined if the program uses OpenMP. */
extern int omp_in_parallel(void) __attribute__((weak));

struct past_call {
    const char *name;
    site_id site;
    struct moment end;
    uint64_t context; /* of a collective's communicator */
};

static struct call *in_flight;
static THREAD_LOCAL bool may_overlap;

/* The latest of each thread, and the latest collective on each of some communicators. */
static struct past_call past_calls[REMEMBERED], past_collectives[REMEMBERED];

static const char *level_name(int level)
{
    return level == MPI_THREAD_SINGLE ? "MPI_THREAD_SINGLE" : "MPI_THREAD_FUNNELED";
}

/* For threads that are left to the system. */
static void announce(int level)
{
    static int announced = -1;
    if (level == announced)
        return;
    announced = level;
    link_write(&(struct entry){.type = ENTRY_EXTRA_THREADS,
                               .extra_threads.may_call = level >= MPI_THREAD_SERIALIZED});
}

bool threads_may_overlap(void)
{
    return may_overlap && !call_current()->outer;
}

static bool is_unordered(const struct past_call *call)
{
    return call->site && scheduler_is_on && !sync_has_seen(call->end);
}

/* A call of another thread that overlaps this one, or could. */
static struct past_call find_rival(void)
{
    if (in_flight)
        return (struct past_call){in_flight->info->name, in_flight->site};
    for (uint32_t i = 0; scheduler_is_on && i < scheduler_thread_count() && i < REMEMBERED; i++)
        if (is_unordered(&past_calls[i]))
            return past_calls[i];
    return (struct past_call){0};
}

static void check_level(int level)
{
    static bool told_of_team;
    bool has_team = scheduler_is_on ? life_has_openmp_threads : omp_in_parallel != NULL;
    site_id rival = level == MPI_THREAD_SERIALIZED ? find_rival().site : 0;
    if (level <= MPI_THREAD_FUNNELED && !lifecycle_on_main_thread()) {
        call_fault_with(RULE_CALL_FROM_OTHER_THREAD, .started = lifecycle_started_at(),
                        .level = level_name(level));
    } else if (rival) {
        call_fault_at(RULE_CALLS_AT_ONCE, AT(.started = lifecycle_started_at(), .other = rival));
    } else if (level == MPI_THREAD_SINGLE && has_team && !told_of_team) {
        told_of_team = true;
        call_fault_with(RULE_THREADS_NOT_DECLARED, .started = lifecycle_started_at());
    }
}

static void check_finalize(const struct call *call)
{
    struct past_call rival = {0};
    if (call->info->flags & CALL_FINALIZES) {
        if (!lifecycle_on_main_thread())
            call_fault_with(RULE_FINALIZE_ON_OTHER_THREAD, .started = lifecycle_started_at());
        rival = find_rival();
    }
    for (const struct call *other = in_flight; other; other = other->next)
        if (other->info->flags & CALL_FINALIZES)
            rival = (struct past_call){other->info->name, other->site};
    if (rival.name)
        call_fault_with(RULE_CALL_DURING_FINALIZE, .other = rival.site,
                        .other_function = rival.name);
}

void threads_enter(struct call *call)
{
    link_catch_up();
    int level = lifecycle_thread_level();
    may_overlap = false;
    if (scheduler_is_on)
        accesses_flush();
    else
        announce(level);
    if (!lifecycle_started_at() ||
        call->info->flags & (CALL_ANY_TIME | CALL_ANY_THREAD | CALL_STARTS_MPI))
        return;
    if (scheduler_is_on) {
        call_site();
        scheduler_settle();
        may_overlap = race_is_fresh(as_pointer(4 * (intptr_t)call_site()), OVERLAPS_PER_PLACE);
        race_tell_gaps();
    }
    check_level(level);
    if (level > MPI_THREAD_FUNNELED)
        check_finalize(call);

    call_site();
    call->has_extra_threads = true;
    DL_APPEND(in_flight, call);
    if (may_overlap && (level == MPI_THREAD_SERIALIZED || call->info->flags & CALL_FINALIZES))
        scheduler_yield();
}

static struct past_call *past_collective(const struct call *call, uint64_t *context)
{
    if (!(call->info->flags & CALL_COLLECTIVE) || !call->error_target ||
        call->error_target->kind != OBJECT_COMM)
        return NULL;
    *context = ((const struct comm *)call->error_target)->context;
    return &past_collectives[*context % REMEMBERED];
}

/* Where atomic accesses are not seen, the others must have had their chance to wait for one. */
void threads_leave(struct call *call)
{
    DL_DELETE(in_flight, call);
    if (!scheduler_is_on || lifecycle_thread_level() <= MPI_THREAD_FUNNELED)
        return;
    struct past_call past = {call->info->name, call->site, sync_now()};
    if (!may_overlap && (!sync_sees_atomics() || watch_unwatched_module(call->caller)))
        past.site = 0;
    past_calls[thread_self->number % REMEMBERED] = past;
    struct past_call *collective = past_collective(call, &past.context);
    if (collective)
        *collective = past;
}

void threads_check_collective(struct call *call)
{
    if (lifecycle_thread_level() != MPI_THREAD_MULTIPLE)
        return;
    uint64_t context = 0;
    const struct past_call *past = past_collective(call, &context);
    site_id rival = past && past->context == context && is_unordered(past) ? past->site : 0;
    for (const struct call *other = in_flight; other; other = other->next)
        if (other != call && other->info->flags & CALL_COLLECTIVE &&
            other->error_target == call->error_target)
            rival = other->site;
    if (rival)
        call_fault_with(RULE_COLLECTIVES_AT_ONCE, .other = rival);
    else if (threads_may_overlap())
        scheduler_yield();
}

void threads_announce(const struct entry *entry)
{
    const struct call *call = call_current();
    if (!link_settings()->directed || call->logged || entry->site != call->site ||
        entry->type == ENTRY_THREAD_STEP || entry->type == ENTRY_LOCAL)
        return;
    struct entry copy = *entry;
    copy.flags = (entry->flags & ENTRY_INTERNAL) | ENTRY_ANNOUNCES | ENTRY_THEN_WAIT;
    copy.slot = 0;
    copy.payload = (struct payload){0};
    link_ask(&copy);
}

void threads_before_operation(const struct entry *entry)
{
    threads_announce(entry);
    if (lifecycle_thread_level() < MPI_THREAD_SERIALIZED ||
        (entry->type != ENTRY_SEND && entry->type != ENTRY_RECEIVE) || call_current()->outer)
        return;
    race_to_post(entry);
    if (entry->type == ENTRY_RECEIVE)
        probes_check_receive(entry);
}
