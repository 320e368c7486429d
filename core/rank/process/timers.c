#include "core/rank/process/timers.h"

#include "core/rank/call/call.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/next.h"
#include "core/rank/identity/ids.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/role.h"
#include "core/rank/process/sleep.h"
#include "core/rank/thread/semaphores.h"
#include "core/rank/thread/timekeeper.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { TIMER_LIMIT = 256, GRACE_NS = 500000000 };

bool timers_are_armed;
BULKY static struct timer timers[TIMER_LIMIT];
static int timer_count;
static bool has_rung_in_real_time, owes_gap;

struct timer *timer_find(enum timer_kind kind, intptr_t handle)
{
    for (struct timer *timer = timers; timer < timers + timer_count; timer++)
        if (timer->kind == kind && timer->handle == handle)
            return timer;
    return NULL;
}

struct timer *timer_add(enum timer_kind kind, intptr_t handle, clockid_t clock)
{
    struct timer *timer = timer_find(TIMER_UNUSED, 0);
    if (!timer && timer_count < TIMER_LIMIT)
        timer = &timers[timer_count++];
    if (timer)
        *timer = (struct timer){kind, handle, clock, .due = VTIME_NEVER};
    return timer;
}

bool timers_were_made(void)
{
    return timer_count > 0;
}

/* The clock of a particular process or thread has a negative id. */
static bool counts_processor_time(const struct timer *timer)
{
    return timer->clock == CLOCK_PROCESS_CPUTIME_ID || timer->clock == CLOCK_THREAD_CPUTIME_ID ||
           timer->clock < 0;
}

static vtime next_due(bool has_timekeeper, bool is_asleep)
{
    vtime next = VTIME_NEVER;
    for (struct timer *timer = timers; timer < timers + timer_count; timer++)
        if (timer->has_timekeeper == has_timekeeper && !(is_asleep && counts_processor_time(timer)))
            next = smaller(next, timer->due);
    return next;
}

static vtime timers_next(void)
{
    return next_due(false, false);
}

vtime timers_next_in_sleep(void)
{
    return next_due(false, true);
}

vtime timers_next_of_timekeeper(void)
{
    return next_due(true, false);
}

void timers_note_sleep(vtime duration)
{
    for (struct timer *timer = timers; timer < timers + timer_count; timer++)
        if (timer->due != VTIME_NEVER && counts_processor_time(timer))
            timer->due += duration;
}

void timer_remove(struct timer *timer)
{
    *timer = (struct timer){TIMER_UNUSED, .due = VTIME_NEVER};
    timers_are_armed = timers_next() != VTIME_NEVER;
}

/* Returns whether it was still running. */
static bool set_system_timer(const struct timer *timer, vtime first, vtime interval)
{
    if (timer->kind == TIMER_INTERVAL) {
        struct itimerval old, setting = {timeval_of(interval), timeval_of(first)};
        return NEXT(setitimer)((int)timer->handle, &setting, &old) == 0 &&
               timerisset(&old.it_value);
    }
    struct itimerspec old, setting = {timespec_of(interval), timespec_of(first)};
    return NEXT(timer_settime)(as_pointer(timer->handle), 0, &setting, &old) == 0 &&
           timespec_ns(&old.it_value) > 0;
}

/* Returns how many times it was due. */
static int64_t expire(struct timer *timer, vtime now)
{
    int64_t count = timer->interval ? 1 + (now - timer->due) / timer->interval : 1;
    timer->due = timer->interval ? timer->due + count * timer->interval : VTIME_NEVER;
    timer->overruns = (int)smaller(count - 1, INT32_MAX);
    return count;
}

static void stop_system_timer(struct timer *timer)
{
    vtime late = clock_real_ns() - timer->real_due;
    bool was_running = set_system_timer(timer, 0, 0);
    timer->real_due = 0;
    if (timer->interval ? late < 0 : was_running)
        return;
    vtime rang_at = timer->due + (timer->interval ? late - late % timer->interval : 0);
    clock_spend(larger(rang_at - clock_now(), 0));
    expire(timer, rang_at);
    owes_gap |= !has_rung_in_real_time;
    has_rung_in_real_time = true;
}

void timers_hold(void)
{
    if (!role_is_simulated()) {
        timers_are_armed = false;
        return;
    }
    int program_errno = errno;
    for (struct timer *timer = timers; timer < timers + timer_count; timer++)
        if (timer->real_due != 0)
            stop_system_timer(timer);
    if (owes_gap && call_current()) {
        owes_gap = false;
        call_gap("a timer rang by real time, while the rank computed or waited for the system");
    }
    errno = program_errno;
}

static void *notify(void *copy)
{
    struct sigevent event = *(struct sigevent *)copy;
    free(copy);
    pthread_detach(pthread_self());
    event.sigev_notify_function(event.sigev_value);
    return NULL;
}

/* If this thread can take the signal it does, so that the handler runs at a fixed point. But the
 * kernel prefers the main thread, whose wait the program may mean to break off. */
static void send_signal(const struct timer *timer)
{
    int signal = timer->event.sigev_signo;
    siginfo_t information = {.si_signo = signal, .si_code = SI_TIMER};
    information.si_value = timer->event.sigev_value;
    information.si_overrun = timer->overruns;
    bool is_for_main = semaphores_block_main_thread();
    pid_t thread = timer->event.sigev_notify == SIGEV_THREAD_ID ? timer->event._sigev_un._tid
                   : !is_for_main && sleep_lets_in(signal)      ? ids_to_system(gettid())
                                                                : 0;
    if (thread != 0)
        syscall(SYS_rt_tgsigqueueinfo, ids_real_pid(), thread, signal, &information);
    else
        syscall(SYS_rt_sigqueueinfo, ids_real_pid(), signal, &information);
    if (is_for_main)
        semaphores_await_handlers();
}

/* A handler may use the timers too, so each is brought up to date before it rings. */
static void ring(struct timer *timer)
{
    int64_t count = expire(timer, clock_now());
    if (timer->kind == TIMER_DESCRIPTOR)
        eventfd_write((int)timer->handle, (eventfd_t)count);
    else if (timer->event.sigev_notify == SIGEV_THREAD)
        pthread_create(&(pthread_t){0}, NULL, notify,
                       memory_copy(&timer->event, 1, sizeof timer->event));
    else if (timer->event.sigev_notify != SIGEV_NONE)
        send_signal(timer);
}

static void ring_due(bool has_timekeeper)
{
    for (struct timer *timer = timers; timer < timers + timer_count; timer++)
        if (timer->has_timekeeper == has_timekeeper && timer->due <= clock_now())
            ring(timer);
}

void timers_ring_for_timekeeper(void)
{
    ring_due(true);
}

void timers_release(void)
{
    int program_errno = errno;
    ring_due(false);
    for (struct timer *timer = timers; timer < timers + timer_count; timer++) {
        if (timer->due == VTIME_NEVER || timer->kind == TIMER_DESCRIPTOR || timer->has_timekeeper ||
            timer->real_due != 0)
            continue;
        vtime left = larger(timer->due - clock_now(), MICROSECOND_NS) +
                     (has_rung_in_real_time ? 0 : GRACE_NS);
        timer->real_due = clock_real_ns() + left;
        set_system_timer(timer, left, timer->interval);
    }
    timers_are_armed = owes_gap || timers_next() != VTIME_NEVER;
    errno = program_errno;
}

/* A rank that has long polled in vain refuses most polls by itself, and they would take no time. */
void timers_end_call(void)
{
    if (link_poll_advice()->still && timers_next() != VTIME_NEVER)
        clock_spend(smaller(larger(timers_next() - clock_now(), 0), MILLISECOND_NS));
    timers_release();
}

void timers_check(void)
{
    timers_hold();
    if (!call_current())
        timers_release();
}

struct itimerspec timer_read(const struct timer *timer)
{
    /* A loop may wait for the timer to run down. */
    clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
    vtime left = timer->due == VTIME_NEVER ? 0 : larger(timer->due - clock_now(), MICROSECOND_NS);
    return (struct itimerspec){timespec_of(timer->interval), timespec_of(left)};
}

void timer_set(struct timer *timer, bool is_absolute, struct itimerspec setting)
{
    timers_hold();
    vtime left = timespec_ns(&setting.it_value);
    if (left == 0)
        timer->due = VTIME_NEVER;
    else
        timer->due =
            clock_now() + (is_absolute ? clock_time_left(timer->clock, &setting.it_value) : left);
    timer->interval = timespec_ns(&setting.it_interval);
    timers_are_armed = true;
    if (timer->has_timekeeper)
        timekeeper_note_timer();
    semaphores_note_timer();
    timers_check();
}
