/* timer_calls.c: the C library's three kinds of timer. Those that are set before the link is open,
 * or in a child, are the system's. */
#include "core/rank/call/next.h"
#include "core/rank/identity/ids.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/role.h"
#include "core/rank/process/timers.h"
#include "core/rank/thread/timekeeper.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

static bool are_virtual(void)
{
    return role_is_simulated() && link_is_open();
}

static struct timer *find(enum timer_kind kind, intptr_t handle)
{
    return are_virtual() ? timer_find(kind, handle) : NULL;
}

static int fail(int error)
{
    errno = error;
    return -1;
}

static int set(struct timer *timer, bool is_absolute, const struct itimerspec *setting,
               struct itimerspec *old)
{
    if (!setting || !timespec_is_valid(&setting->it_value) ||
        !timespec_is_valid(&setting->it_interval))
        return fail(EINVAL);
    struct itimerspec wanted = *setting;
    if (old)
        *old = timer_read(timer);
    timer_set(timer, is_absolute, wanted);
    return 0;
}

static struct itimerval in_microseconds(struct itimerspec setting)
{
    return (struct itimerval){timeval_of(timespec_ns(&setting.it_interval)),
                              timeval_of(timespec_ns(&setting.it_value))};
}

static struct timespec in_nanoseconds(struct timeval time)
{
    return (struct timespec){time.tv_sec, time.tv_usec * MICROSECOND_NS};
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT int setitimer(__itimer_which_t which, const struct itimerval *setting, struct itimerval *old)
{
    static const int signals[] = {
        [ITIMER_REAL] = SIGALRM, [ITIMER_VIRTUAL] = SIGVTALRM, [ITIMER_PROF] = SIGPROF};
    if (!are_virtual() || (size_t)which >= COUNT_OF(signals) || !setting)
        return NEXT(setitimer)(which, setting, old);
    struct itimerspec wanted = {in_nanoseconds(setting->it_interval),
                                in_nanoseconds(setting->it_value)};
    struct timer *timer = timer_find(TIMER_INTERVAL, which);
    struct itimerspec before;
    if (timer) {
        int result = set(timer, false, &wanted, old ? &before : NULL);
        if (result == 0 && old)
            *old = in_microseconds(before);
        return result;
    }
    /* The first takes over from the system's, which may be running. */
    clockid_t clock = which == ITIMER_REAL ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;
    if (!(timer = timer_add(TIMER_INTERVAL, which, clock)))
        return fail(EAGAIN);
    timer->event.sigev_signo = signals[which];
    NEXT(setitimer)(which, &(struct itimerval){0}, old);
    return set(timer, false, &wanted, NULL);
}

EXPORT int getitimer(__itimer_which_t which, struct itimerval *left)
{
    const struct timer *timer = find(TIMER_INTERVAL, which);
    if (!timer)
        return NEXT(getitimer)(which, left);
    *left = in_microseconds(timer_read(timer));
    return 0;
}

EXPORT unsigned alarm(unsigned seconds)
{
    struct itimerval old = {0};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &old);
    vtime left = timeval_ns(&old.it_value);
    return (unsigned)larger((left + VTIME_SECOND / 2) / VTIME_SECOND, left > 0);
}

EXPORT useconds_t ualarm(useconds_t first, useconds_t interval)
{
    struct itimerval old = {0}, setting = {timeval_of((vtime)interval * MICROSECOND_NS),
                                           timeval_of((vtime)first * MICROSECOND_NS)};
    setitimer(ITIMER_REAL, &setting, &old);
    return (useconds_t)(timeval_ns(&old.it_value) / MICROSECOND_NS);
}

EXPORT int timer_create(clockid_t id, struct sigevent *event, timer_t *handle)
{
    struct sigevent own = event ? *event : (struct sigevent){.sigev_signo = SIGALRM};
    if (own.sigev_notify == SIGEV_THREAD_ID)
        own._sigev_un._tid = ids_to_system(own._sigev_un._tid);
    /* The C library would start a thread of its own, which could not be ordered. */
    bool has_timekeeper = own.sigev_notify == SIGEV_THREAD && are_virtual() && timekeeper_start();
    struct sigevent system = has_timekeeper ? (struct sigevent){.sigev_notify = SIGEV_NONE} : own;
    if (NEXT(timer_create)(id, event ? &system : NULL, handle) != 0)
        return -1;
    struct timer *timer = are_virtual() ? timer_add(TIMER_POSIX, (intptr_t)*handle, id) : NULL;
    if (timer) {
        timer->event = own;
        timer->has_timekeeper = has_timekeeper;
    }
    if (timer || !are_virtual())
        return 0;
    NEXT(timer_delete)(*handle);
    return fail(EAGAIN);
}

EXPORT int timer_delete(timer_t handle)
{
    struct timer *timer = find(TIMER_POSIX, (intptr_t)handle);
    if (timer)
        timer_remove(timer);
    return NEXT(timer_delete)(handle);
}

/* The system's timer knows nothing of the date that the program's clock shows. */
static const struct itimerspec *as_relative(const struct itimerspec *setting, int *flags,
                                            struct itimerspec *room)
{
    if (!role_is_simulated() || !(*flags & TIMER_ABSTIME) || !setting ||
        timespec_ns(&setting->it_value) == 0)
        return setting;
    vtime monotonic = clock_time_left(CLOCK_MONOTONIC, &setting->it_value);
    vtime by_date = clock_time_left(CLOCK_REALTIME, &setting->it_value);
    vtime left = llabs(monotonic) < llabs(by_date) ? monotonic : by_date;
    *room = (struct itimerspec){setting->it_interval, timespec_of(larger(left, 1))};
    *flags = 0;
    return room;
}

EXPORT int timer_settime(timer_t handle, int flags, const struct itimerspec *setting,
                         struct itimerspec *old)
{
    struct timer *timer = find(TIMER_POSIX, (intptr_t)handle);
    if (timer)
        return set(timer, flags & TIMER_ABSTIME, setting, old);
    struct itimerspec room;
    setting = as_relative(setting, &flags, &room);
    return NEXT(timer_settime)(handle, flags, setting, old);
}

EXPORT int timer_gettime(timer_t handle, struct itimerspec *left)
{
    const struct timer *timer = find(TIMER_POSIX, (intptr_t)handle);
    if (!timer)
        return NEXT(timer_gettime)(handle, left);
    *left = timer_read(timer);
    return 0;
}

EXPORT int timer_getoverrun(timer_t handle)
{
    const struct timer *timer = find(TIMER_POSIX, (intptr_t)handle);
    return timer ? timer->overruns : NEXT(timer_getoverrun)(handle);
}

/* An eventfd is read and polled in just the same way, and takes the same flags. */
EXPORT int timerfd_create(clockid_t id, int flags)
{
    if (!are_virtual())
        return NEXT(timerfd_create)(id, flags);
    int descriptor = eventfd(0, flags);
    if (descriptor < 0 || timer_add(TIMER_DESCRIPTOR, descriptor, id))
        return descriptor;
    close(descriptor);
    return fail(EMFILE);
}

EXPORT int timerfd_settime(int descriptor, int flags, const struct itimerspec *setting,
                           struct itimerspec *old)
{
    struct timer *timer = find(TIMER_DESCRIPTOR, descriptor);
    struct itimerspec room;
    if (!timer) {
        setting = as_relative(setting, &flags, &room);
        return NEXT(timerfd_settime)(descriptor, flags, setting, old);
    }
    if (poll(&(struct pollfd){descriptor, POLLIN}, 1, 0) > 0)
        eventfd_read(descriptor, &(eventfd_t){0});
    return set(timer, flags & TFD_TIMER_ABSTIME, setting, old);
}

EXPORT int timerfd_gettime(int descriptor, struct itimerspec *left)
{
    const struct timer *timer = find(TIMER_DESCRIPTOR, descriptor);
    if (!timer)
        return NEXT(timerfd_gettime)(descriptor, left);
    *left = timer_read(timer);
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
