#include "core/rank/call/threads.h"

#include "core/rank/process/lifecycle.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <poll.h>
#include <utlist.h>

enum { LINGER_MS = 2, LINGERINGS = 4, LINGER_COUNTERS = 256 };

/* Defined if the program uses OpenMP. */
extern int omp_in_parallel(void) __attribute__((weak));

static struct call *in_flight;

static const char *level_name(int level)
{
    return level == MPI_THREAD_SINGLE ? "MPI_THREAD_SINGLE" : "MPI_THREAD_FUNNELED";
}

static void announce(int level)
{
    static int announced = -1;
    if (level == announced)
        return;
    announced = level;
    link_write(&(struct entry){.type = ENTRY_EXTRA_THREADS,
                               .extra_threads.may_call = level >= MPI_THREAD_SERIALIZED});
}

bool threads_should_linger(void)
{
    static unsigned char counters[LINGER_COUNTERS];
    bool in_team = omp_in_parallel && omp_in_parallel();
    if (!in_team && lifecycle_on_main_thread() && link_thread_count() == 1)
        return false;
    unsigned char *count = &counters[call_site() % LINGER_COUNTERS];
    return *count < LINGERINGS && ++*count;
}

void threads_linger(void)
{
    int program_errno = errno;
    link_unlock();
    poll(NULL, 0, LINGER_MS);
    link_lock();
    errno = program_errno;
}

static void check_level(int level, const struct call *other)
{
    static bool told_of_team;
    if (level <= MPI_THREAD_FUNNELED && !lifecycle_on_main_thread()) {
        call_fault_with(RULE_CALL_FROM_OTHER_THREAD, .started = lifecycle_started_at(),
                        .level = level_name(level));
    } else if (level == MPI_THREAD_SERIALIZED && other) {
        call_fault_at(RULE_CALLS_AT_ONCE,
                      AT(.started = lifecycle_started_at(), .other = other->site));
    } else if (level == MPI_THREAD_SINGLE && omp_in_parallel && !told_of_team) {
        told_of_team = true;
        call_fault_with(RULE_THREADS_NOT_DECLARED, .started = lifecycle_started_at());
    }
}

static void check_finalize(const struct call *call)
{
    if (call->info->flags & CALL_FINALIZES && !lifecycle_on_main_thread() &&
        lifecycle_thread_level() > MPI_THREAD_FUNNELED)
        call_fault_with(RULE_FINALIZE_ON_OTHER_THREAD, .started = lifecycle_started_at());
    for (const struct call *other = in_flight; other; other = other->next) {
        if ((call->info->flags | other->info->flags) & CALL_FINALIZES) {
            call_fault_with(RULE_CALL_DURING_FINALIZE, .other = other->site,
                            .other_function = other->info->name);
            return;
        }
    }
}

void threads_enter(struct call *call)
{
    link_catch_up();
    int level = lifecycle_thread_level();
    announce(level);
    if (!lifecycle_started_at() ||
        call->info->flags & (CALL_ANY_TIME | CALL_ANY_THREAD | CALL_STARTS_MPI))
        return;
    check_level(level, in_flight);
    if (level > MPI_THREAD_FUNNELED)
        check_finalize(call);

    call_site();
    call->has_extra_threads = true;
    DL_APPEND(in_flight, call);
    if (level == MPI_THREAD_SERIALIZED && threads_should_linger())
        threads_linger();
}

void threads_leave(struct call *call)
{
    DL_DELETE(in_flight, call);
}

void threads_check_collective(struct call *call)
{
    if (lifecycle_thread_level() != MPI_THREAD_MULTIPLE)
        return;
    for (const struct call *other = in_flight; other; other = other->next) {
        if (other != call && other->info->flags & CALL_COLLECTIVE &&
            other->error_target == call->error_target) {
            call_fault_with(RULE_COLLECTIVES_AT_ONCE, .other = other->site);
            return;
        }
    }
    if (threads_should_linger())
        threads_linger();
}
