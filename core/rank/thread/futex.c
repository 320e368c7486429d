#include "core/rank/thread/futex.h"

#include "core/rank/identity/ids.h"
#include "core/rank/thread/callers.h"
#include "core/rank/thread/deadline.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <stdarg.h>

static clockid_t clock_of(long operation)
{
    return operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

static long call_kernel(const long *arguments)
{
    const struct timespec *limit = as_pointer(arguments[3]);
    clockid_t clock = clock_of(arguments[1]);
    const struct timespec *until =
        (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET ? limit : NULL;
    int program_errno = errno;
    long result = KERNEL(SYS_futex, arguments[0], arguments[1], arguments[2],
                         until ? REAL_DEADLINE(clock, until) : limit, arguments[4], arguments[5]);
    result = result < 0 ? -deadline_catch_up(errno, clock, until) : result;
    errno = program_errno;
    return result;
}

static long await_word(const long *arguments, struct wait_reason reason)
{
    const _Atomic uint32_t *word = as_pointer(arguments[0]);
    const struct timespec *limit = as_pointer(arguments[3]);
    if (!deadline_is_valid(limit))
        return -EINVAL;
    if (*word != (uint32_t)arguments[2])
        return -EAGAIN;
    vtime deadline = limit && (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT
                         ? deadline_after(timespec_ns(limit))
                         : deadline_of(clock_of(arguments[1]), limit);
    return scheduler_wait(word, deadline, reason) ? 0 : -ETIMEDOUT;
}

long futex_call(const long arguments[SYSTEM_CALL_ARGUMENTS], const void *caller, bool is_openmp)
{
    long command = (int)arguments[1] & FUTEX_CMD_MASK;
    bool waits = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
    bool wakes = command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET;
    if (!(waits || wakes) || !scheduler_enter())
        return call_kernel(arguments);
    enum caller_kind kind = is_openmp ? CALLER_OPENMP : caller_kind_of(caller);
    /* Runtimes do not always mark their words as private, though they are. This library's are not.
     */
    bool is_private =
        arguments[1] & FUTEX_PRIVATE_FLAG || (kind != CALLER_PROGRAM && scheduler_is_outermost());
    const void *word = as_pointer(arguments[0]);
    long result = 0;
    if (is_private && waits) {
        result = await_word(arguments,
                            (struct wait_reason){kind == CALLER_OPENMP ? NULL : "a futex", caller});
        if (kind != CALLER_OPENMP)
            sync_acquire(word);
    } else if (is_private || (wakes && scheduler_is_outermost())) {
        /* A runtime's wake may be a tail call, which then seems to be the program's. */
        if (kind != CALLER_OPENMP)
            sync_release(word);
        result = scheduler_wake(word, (int)arguments[2]);
    }
    link_unlock();
    /* A wake in the program may be a tail call too, and seem to be a runtime's. */
    if (is_private && (waits || arguments[1] & FUTEX_PRIVATE_FLAG))
        return result;
    long outside = call_kernel(arguments);
    return outside < 0 ? outside : result + outside;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT __attribute__((no_sanitize("address"))) long syscall(long number, ...)
{
    long arguments[SYSTEM_CALL_ARGUMENTS];
    va_list list;
    va_start(list, number);
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = va_arg(list, long);
    va_end(list);
    long result;
    if (ids_serve_call(number, arguments, &result))
        return result;
    if (number != SYS_futex)
        return KERNEL(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                      arguments[5]);
    result = futex_call(arguments, CALLER, false);
    if (result < 0)
        errno = (int)-result;
    return result < 0 ? -1 : result;
}
