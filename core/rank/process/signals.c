/* signals.c: keeps a program's signal handlers from breaking off its calls on files.
 * The kernel holds those calls for the simulator, and lets any signal end that wait with EINTR,
 * which the call itself would never give. So every handler is installed with SA_RESTART, and for
 * one that lacked it, a call that signal(7) lists as interruptible gets its EINTR from here.
 * A handler that asks who sent its signal is told the id that the program knows. */
#include "core/rank/process/signals.h"

#include "core/rank/call/valgrind.h"
#include "core/rank/identity/ids.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
int __sigaction(int signal, const struct sigaction *action, struct sigaction *old);

enum { ADDED_FLAGS = SA_RESTART | SA_SIGINFO };

static struct own_handler {
    void (*function)(int, siginfo_t *, void *);
    int flags;
} own_handlers[NSIG];

static THREAD_LOCAL _Atomic uint32_t breaks;

uint32_t signals_breaks(void)
{
    return breaks;
}

static bool is_slow_device(int folder, const char *path, int flags)
{
    struct stat file;
    int result;
    do
        result = fstatat(folder, path, &file, flags);
    while (result != 0 && errno == EINTR);
    return result == 0 &&
           (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode) || S_ISCHR(file.st_mode));
}

static bool is_interruptible(int64_t call, int64_t first, int64_t second)
{
    switch (call) {
    case SYS_read:
    case SYS_readv:
    case SYS_write:
    case SYS_writev:
    case SYS_ioctl:
        return is_slow_device((int)first, "", AT_EMPTY_PATH);
#ifdef SYS_open
    case SYS_open:
        return is_slow_device(AT_FDCWD, as_pointer(first), 0);
#endif
    case SYS_openat:
        return is_slow_device((int)first, as_pointer(second), 0);
    case SYS_futex:
        return (second & FUTEX_CMD_MASK) == FUTEX_WAIT ||
               (second & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
    case SYS_fcntl:
        return second == F_SETLKW || second == F_OFD_SETLKW;
    case SYS_flock:
        return second == LOCK_SH || second == LOCK_EX;
    case SYS_connect:
    case SYS_accept:
    case SYS_sendto:
    case SYS_recvfrom:
    case SYS_sendmsg:
    case SYS_recvmsg:
    case SYS_accept4:
    case SYS_recvmmsg:
    case SYS_sendmmsg:
    case SYS_sendfile:
    case SYS_splice:
    case SYS_mq_timedsend:
    case SYS_mq_timedreceive:
    case SYS_wait4:
    case SYS_waitid:
        return true;
    default:
        return false;
    }
}

#ifdef __aarch64__
/* To restart a call, the kernel steps back over its instruction and leaves no other trace. A call
 * that was just about to begin looks the same, and could as well have been broken off. */
static void break_off_call(mcontext_t *machine)
{
    static const uint32_t instruction = 0xd4000001; /* svc 0 */
    if (*(const uint32_t *)as_pointer((intptr_t)machine->pc) == instruction &&
        is_interruptible(machine->regs[8], machine->regs[0], machine->regs[1])) {
        machine->pc += sizeof instruction;
        machine->regs[0] = -EINTR;
    }
}
#else
/* To restart a call, the kernel steps back over its instruction, whose end RCX still holds. */
static void break_off_call(mcontext_t *machine)
{
    static const char instruction[] = {0x0f, 0x05};
    greg_t *registers = machine->gregs;
    if (registers[REG_RCX] - registers[REG_RIP] == sizeof instruction &&
        memcmp(as_pointer(registers[REG_RIP]), instruction, sizeof instruction) == 0 &&
        is_interruptible(registers[REG_RAX], registers[REG_RDI], registers[REG_RSI])) {
        registers[REG_RIP] = registers[REG_RCX];
        registers[REG_RAX] = -EINTR;
    }
}
#endif

static void relay(int signal, siginfo_t *info, void *context)
{
    int cause = errno;
    if (!(own_handlers[signal].flags & SA_RESTART)) {
        breaks++;
        break_off_call(&((ucontext_t *)context)->uc_mcontext);
    }
    ids_show_sender(info);
    errno = cause;
    own_handlers[signal].function(signal, info, context);
}

/* A fault breaks off no call, and valgrind restarts calls in its own way. */
static bool needs_relay(int signal, const struct sigaction *action)
{
    const uint64_t faults = 1U << SIGILL | 1U << SIGTRAP | 1U << SIGABRT | 1U << SIGBUS |
                            1U << SIGFPE | 1U << SIGSEGV | 1U << SIGSYS;
    return action && (action->sa_flags & ADDED_FLAGS) != SA_RESTART &&
           action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
           action->sa_sigaction != relay && !(faults >> signal & 1) && !under_valgrind();
}

EXPORT int sigaction(int signal, const struct sigaction *action, struct sigaction *old)
{
    if (signal <= 0 || signal >= SIGRTMAX)
        return __sigaction(signal, action, old);
    struct own_handler before = own_handlers[signal];
    struct sigaction relayed;
    if (needs_relay(signal, action)) {
        own_handlers[signal] = (struct own_handler){action->sa_sigaction, action->sa_flags};
        relayed = *action;
        relayed.sa_sigaction = relay;
        relayed.sa_flags |= ADDED_FLAGS;
        action = &relayed;
    }
    int result = __sigaction(signal, action, old);
    if (result == 0 && old && old->sa_sigaction == relay) {
        old->sa_sigaction = before.function;
        old->sa_flags &= before.flags | ~ADDED_FLAGS;
    }
    return result;
}

/* A program may call the handler that it has replaced, so it must not get the relay. */
EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    struct sigaction old;
    return sigaction(number, NULL, &old) != 0 || ssignal(number, handler) == SIG_ERR
               ? SIG_ERR
               : old.sa_handler;
}

/* This is `signal` under -std=c99 and the like. */
EXPORT sighandler_t __sysv_signal(int signal, sighandler_t handler)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_NODEFER}, old;
    return sigaction(signal, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
