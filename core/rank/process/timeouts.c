/* timeouts.c: the C library's waits for descriptors and signals, with limits in virtual time. */
#include "core/rank/call/next.h"
#include "core/rank/identity/ids.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/role.h"
#include "core/rank/process/sleep.h"
#include "core/rank/process/timers.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

static bool epoll_is_external;

/* The program's input and the network take the real time that they take. */
static bool is_external(int descriptor)
{
    int program_errno = errno, family = AF_UNIX;
    if (descriptor > STDERR_FILENO)
        getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family});
    errno = program_errno;
    return descriptor == STDIN_FILENO || family != AF_UNIX;
}

/* One that is not valid is 0, which leaves it to the system to refuse. */
static vtime limit_of(const struct timespec *limit)
{
    return !limit ? VTIME_NEVER : timespec_is_valid(limit) ? timespec_ns(limit) : 0;
}

static vtime limit_of_ms(int milliseconds)
{
    return milliseconds < 0 ? VTIME_NEVER : (vtime)milliseconds * MILLISECOND_NS;
}

struct poll_attempt {
    struct attempt attempt;
    struct pollfd *descriptors;
    nfds_t count;
};

static int try_poll(struct attempt *attempt, const struct timespec *limit, const sigset_t *mask)
{
    struct poll_attempt *call = CONTAINER_OF(attempt, struct poll_attempt, attempt);
    return NEXT(ppoll)(call->descriptors, call->count, limit, mask);
}

static int poll_virtually(struct pollfd *descriptors, nfds_t count, vtime limit,
                          const sigset_t *mask)
{
    if (count == 0 && !mask && limit != VTIME_NEVER) {
        struct timespec duration = timespec_of(limit);
        return nanosleep(&duration, NULL);
    }
    struct poll_attempt call = {{try_poll, mask}, descriptors, count};
    for (nfds_t i = 0; i < count; i++)
        call.attempt.is_external |= is_external(descriptors[i].fd);
    return sleep_attempting(&call.attempt, limit);
}

enum { SELECT_SETS = 3 };

struct select_attempt {
    struct attempt attempt;
    int count;
    fd_set *sets[SELECT_SETS], wanted[SELECT_SETS];
};

/* A program may have made its sets no larger than they need be. */
static size_t set_bytes(int count)
{
    return ((size_t)count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
}

static int try_select(struct attempt *attempt, const struct timespec *limit, const sigset_t *mask)
{
    struct select_attempt *call = CONTAINER_OF(attempt, struct select_attempt, attempt);
    for (int i = 0; i < SELECT_SETS; i++)
        if (call->sets[i])
            memcpy(call->sets[i], &call->wanted[i], set_bytes(call->count));
    return NEXT(pselect)(call->count, call->sets[0], call->sets[1], call->sets[2], limit, mask);
}

static int select_virtually(struct select_attempt *call, vtime limit)
{
    if (call->count == 0)
        return poll_virtually(NULL, 0, limit, call->attempt.mask);
    for (int i = 0; i < SELECT_SETS; i++) {
        if (call->sets[i])
            memcpy(&call->wanted[i], call->sets[i], set_bytes(call->count));
        for (int each = 0; each < call->count; each++)
            call->attempt.is_external |= FD_ISSET(each, &call->wanted[i]) && is_external(each);
    }
    return sleep_attempting(&call->attempt, limit);
}

struct epoll_attempt {
    struct attempt attempt;
    int descriptor;
    struct epoll_event *events;
    int count;
};

static int try_epoll(struct attempt *attempt, const struct timespec *limit, const sigset_t *mask)
{
    struct epoll_attempt *call = CONTAINER_OF(attempt, struct epoll_attempt, attempt);
    int milliseconds = (int)smaller(timespec_ns(limit) / MILLISECOND_NS, INT32_MAX);
    return NEXT(epoll_pwait)(call->descriptor, call->events, call->count, milliseconds, mask);
}

struct signal_attempt {
    struct attempt attempt;
    const sigset_t *wanted;
    siginfo_t *information;
};

static int try_signal(struct attempt *attempt, const struct timespec *limit, const sigset_t *mask)
{
    struct signal_attempt *call = CONTAINER_OF(attempt, struct signal_attempt, attempt);
    int signal = NEXT(sigtimedwait)(call->wanted, call->information, limit);
    return signal < 0 && errno == EAGAIN ? 0 : signal;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
EXPORT int poll(struct pollfd *descriptors, nfds_t count, int milliseconds)
{
    return sleep_takes_over(limit_of_ms(milliseconds))
               ? poll_virtually(descriptors, count, limit_of_ms(milliseconds), NULL)
               : NEXT(poll)(descriptors, count, milliseconds);
}

EXPORT int ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *limit,
                 const sigset_t *mask)
{
    return sleep_takes_over(limit_of(limit))
               ? poll_virtually(descriptors, count, limit_of(limit), mask)
               : NEXT(ppoll)(descriptors, count, limit, mask);
}

/* This is `poll` under _FORTIFY_SOURCE. */
static long poll_checked(forwarded *next, const long *words)
{
    return (size_t)words[3] / sizeof(struct pollfd) < (size_t)words[1]
               ? forward_call(next, words)
               : poll(as_pointer(words[0]), (nfds_t)words[1], (int)words[2]);
}
FORWARD(__poll_chk, poll_checked)

EXPORT int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                   const struct timespec *limit, const sigset_t *mask)
{
    if ((unsigned)count > FD_SETSIZE || !sleep_takes_over(limit_of(limit)))
        return NEXT(pselect)(count, reads, writes, errors, limit, mask);
    return select_virtually(
        &(struct select_attempt){{try_select, mask}, count, {reads, writes, errors}},
        limit_of(limit));
}

EXPORT int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *left)
{
    vtime limit = !left                                   ? VTIME_NEVER
                  : left->tv_sec < 0 || left->tv_usec < 0 ? 0
                                                          : timeval_ns(left);
    if ((unsigned)count > FD_SETSIZE || !sleep_takes_over(limit))
        return NEXT(select)(count, reads, writes, errors, left);
    /* Only a wait that ends early has to ask what the time is. */
    vtime start = count > 0 || timers_are_armed ? clock_now() : 0;
    int ready = select_virtually(
        &(struct select_attempt){{try_select}, count, {reads, writes, errors}}, limit);
    if (left)
        *left = timeval_of(ready == 0 ? 0 : larger(limit - (clock_now() - start), 0));
    return ready;
}

EXPORT int epoll_ctl(int epoll, int operation, int descriptor, struct epoll_event *event)
{
    if (operation == EPOLL_CTL_ADD && role_is_simulated())
        epoll_is_external |= is_external(descriptor);
    return NEXT(epoll_ctl)(epoll, operation, descriptor, event);
}

EXPORT int epoll_pwait(int epoll, struct epoll_event *events, int count, int milliseconds,
                       const sigset_t *mask)
{
    if (!sleep_takes_over(limit_of_ms(milliseconds)))
        return NEXT(epoll_pwait)(epoll, events, count, milliseconds, mask);
    struct epoll_attempt call = {{try_epoll, mask, epoll_is_external}, epoll, events, count};
    return sleep_attempting(&call.attempt, limit_of_ms(milliseconds));
}

EXPORT int epoll_wait(int epoll, struct epoll_event *events, int count, int milliseconds)
{
    return sleep_takes_over(limit_of_ms(milliseconds))
               ? epoll_pwait(epoll, events, count, milliseconds, NULL)
               : NEXT(epoll_wait)(epoll, events, count, milliseconds);
}

EXPORT int sigtimedwait(const sigset_t *wanted, siginfo_t *information,
                        const struct timespec *limit)
{
    struct signal_attempt call = {{try_signal}, wanted, information};
    int signal = sleep_takes_over(limit_of(limit))
                     ? sleep_attempting(&call.attempt, limit_of(limit))
                     : try_signal(&call.attempt, limit, NULL);
    if (signal > 0 && information)
        ids_show_sender(information);
    if (signal == 0)
        errno = EAGAIN;
    return signal == 0 ? -1 : signal;
}

EXPORT int sigwaitinfo(const sigset_t *wanted, siginfo_t *information)
{
    return sigtimedwait(wanted, information, NULL);
}

EXPORT int sigwait(const sigset_t *wanted, int *signal)
{
    if (!sleep_takes_over(VTIME_NEVER))
        return NEXT(sigwait)(wanted, signal);
    while ((*signal = sigtimedwait(wanted, NULL, NULL)) < 0)
        if (errno != EINTR)
            return errno;
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
