#include "core/rank/process/isolation.h"

#include "core/rank/startup/confinement.h"
#include "core/rank/transport/link.h"
#include "core/wire/filter.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { PROCESSOR_SECONDS = 20 };

bool isolation_is_on;

/* In the channel's heap, which is the only memory that the copy shares. */
struct isolation_record {
    volatile enum isolation_end end;
    _Alignas(8) unsigned char notes[PAYLOAD_INLINE_BYTES]; /* and more */
};

static bool protect_channel(const void *except, size_t bytes)
{
    const struct heap *heap = link_heap();
    uintptr_t page = (uintptr_t)getpagesize(), start = (uintptr_t)except & -page;
    return mprotect(heap->base, heap->end, PROT_READ) == 0 &&
           mprotect(as_pointer(start), (uintptr_t)except + bytes - start, PROT_READ | PROT_WRITE) ==
               0;
}

/* Fortran and Python give up if they cannot print. A confined process may make no such file. */
static bool drop_output(void)
{
    long sink = confinement_holds() ? -1 : syscall(SYS_memfd_create, "output", 0);
    return sink > STDERR_FILENO && syscall(SYS_dup3, sink, STDOUT_FILENO, 0) >= 0 &&
           syscall(SYS_dup3, sink, STDERR_FILENO, 0) >= 0;
}

/* Other calls fail. A wait on a futex would be for a thread that the copy lacks. */
static bool restrict_calls(bool may_print)
{
    static const uint32_t allowed[] = {SYS_mmap,     SYS_munmap,  SYS_mremap,    SYS_brk,
                                       SYS_mprotect, SYS_madvise, SYS_exit_group};
    struct filter filter;
    filter_begin(&filter, SECCOMP_RET_KILL_PROCESS);
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        filter_add_call(&filter, allowed[i], SECCOMP_RET_ALLOW);
    for (uint32_t stream = STDOUT_FILENO; may_print && stream <= STDERR_FILENO; stream++)
        filter_add_condition(&filter,
                             (struct condition){SYS_write, 0, EQUALS, stream, SECCOMP_RET_ALLOW});
    filter_add_condition(
        &filter, (struct condition){SYS_futex, 1, EQUALS, FUTEX_WAKE_PRIVATE, SECCOMP_RET_ALLOW});
    filter_add_call(&filter, SYS_futex, SECCOMP_RET_KILL_PROCESS);
    filter_end(&filter, SECCOMP_RET_ERRNO | EPERM);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && filter_install(&filter, 0) == 0;
}

/* A fault whose signal is blocked ends the process, and runs no handler of the program's. */
static bool isolate(const void *record, size_t bytes)
{
    uint64_t all_signals = UINT64_MAX;
    setrlimit(RLIMIT_CPU, &(struct rlimit){PROCESSOR_SECONDS, PROCESSOR_SECONDS});
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0 &&
           protect_channel(record, bytes) &&
           syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all_signals, NULL, sizeof all_signals) == 0 &&
           restrict_calls(drop_output());
}

static bool was_cut_off(pid_t copy)
{
    int status = 0;
    while (syscall(SYS_wait4, copy, &status, __WCLONE, NULL) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(status) && (WTERMSIG(status) == SIGSYS || WTERMSIG(status) == SIGKILL);
}

enum isolation_end isolation_run(void (*work)(const void *context, void *notes),
                                 const void *context, void *notes, size_t bytes)
{
    struct payload payload = {0};
    size_t record_bytes = sizeof(struct isolation_record) + bytes;
    struct isolation_record *record = link_payload(&payload, record_bytes);
    record->end = ISOLATION_UNKNOWN;
    memcpy(record->notes, notes, bytes);

    /* Unlike fork, this runs no handlers and sends no SIGCHLD, so the program cannot tell. */
    pid_t copy = (pid_t)syscall(SYS_clone, (long)CLONE_UNTRACED, 0L, 0L, 0L, 0L);
    if (copy == 0) {
        isolation_is_on = true;
        if (isolate(record, record_bytes)) {
            record->end = ISOLATION_FAILED;
            work(context, record->notes);
            record->end = ISOLATION_RETURNED;
        }
        syscall(SYS_exit_group, 0);
    }
    enum isolation_end end = copy < 0 || was_cut_off(copy) ? ISOLATION_UNKNOWN : record->end;
    memcpy(notes, record->notes, bytes);
    payload_release(link_heap(), &payload);
    return end;
}
