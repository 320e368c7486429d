#include "core/rank/startup/confinement.h"

#include "core/wire/filter.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In the sixth argument, it marks a call as the library's own. */
enum { OWN_ARGUMENT = 5, OWN_MARK = 0x6d706973 };

#define ALLOWED SECCOMP_RET_ALLOW
#define KILLED SECCOMP_RET_KILL_PROCESS

static const struct condition restricted[] = {
    {SYS_write, 0, IS_AT_LEAST, STDERR_FILENO + 1, KILLED},
    {SYS_writev, 0, IS_AT_LEAST, STDERR_FILENO + 1, KILLED},
    {SYS_openat, 2, HAS_NONE_OF, O_ACCMODE | O_CREAT | O_TRUNC, ALLOWED},
#ifdef __x86_64__
    {SYS_open, 1, HAS_NONE_OF, O_ACCMODE | O_CREAT | O_TRUNC, ALLOWED},
#endif
    {SYS_mmap, 3, HAS_NONE_OF, MAP_SHARED, ALLOWED},
    {SYS_clone, 0, HAS_NONE_OF, CLONE_VM, ALLOWED},
    {SYS_getrusage, OWN_ARGUMENT, EQUALS, OWN_MARK, ALLOWED},
};

/* No call here makes a descriptor that can be written to, so the fork server's are harmless. */
/* clang-format off */
static const uint32_t harmless[] = {
    /* waiting */
    SYS_futex, SYS_sched_yield, SYS_ppoll, SYS_clock_nanosleep, SYS_restart_syscall,
    /* memory */
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_process_vm_readv,
    /* the standard streams */
    SYS_write, SYS_writev,
    /* reading */
    SYS_read, SYS_readv, SYS_pread64, SYS_lseek, SYS_close, SYS_fstat, SYS_newfstatat, SYS_statx,
    SYS_faccessat, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_fcntl, SYS_ioctl,
    /* the process itself */
    SYS_exit, SYS_exit_group, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_sigaltstack, SYS_tgkill, SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getcpu, SYS_sched_getaffinity, SYS_uname, SYS_sysinfo,
    SYS_prlimit64, SYS_prctl, SYS_set_robust_list, SYS_clock_gettime, SYS_setpgid, SYS_setsid,
    SYS_seccomp,
    /* serving forks */
    SYS_recvmsg, SYS_sendto, SYS_wait4, SYS_signalfd4, SYS_dup3,
#ifdef __x86_64__
    SYS_poll, SYS_dup2, SYS_access, SYS_readlink, SYS_stat, SYS_lstat, SYS_getrlimit,
#endif
};

/* These leave no trace in the process, outside its memory and its signal mask. */
static const uint32_t traceless[] = {
    SYS_futex, SYS_sched_yield, SYS_clock_nanosleep, SYS_restart_syscall, SYS_mincore, SYS_msync,
    SYS_process_vm_readv, SYS_getcwd, SYS_rt_sigprocmask, SYS_getpid, SYS_gettid, SYS_getppid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getcpu, SYS_sched_getaffinity, SYS_uname,
    SYS_sysinfo, SYS_clock_gettime, SYS_getrusage,
};
/* clang-format on */

static bool confined;

bool confinement_holds(void)
{
    return confined;
}

/* The first condition that is met decides. A call that is not allowed kills the process. */
static bool install(const uint32_t *calls, size_t call_count, const struct condition *conditions,
                    size_t condition_count)
{
    struct filter filter;
    filter_begin(&filter, KILLED);
    for (size_t i = 0; i < condition_count; i++)
        filter_add_condition(&filter, conditions[i]);
    for (size_t i = 0; i < call_count; i++)
        filter_add_call(&filter, calls[i], ALLOWED);
    filter_end(&filter, KILLED);
    return filter_install(&filter, 0) == 0;
}

void confinement_enter(void)
{
    /* A core dump would be an effect too. */
    confined = FILTER_ARCHITECTURE != 0 && setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
               prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
               install(harmless, COUNT_OF(harmless), restricted, COUNT_OF(restricted));
}

bool confinement_tighten(void)
{
    const struct condition conditions[] = {
        {SYS_exit_group, OWN_ARGUMENT, EQUALS, OWN_MARK, ALLOWED},
        {SYS_exit_group, 0, EQUALS, 0, SECCOMP_RET_TRAP},
        {SYS_exit_group, 0, IS_AT_LEAST, 1, ALLOWED},
        {SYS_madvise, OWN_ARGUMENT, EQUALS, OWN_MARK, ALLOWED},
        {SYS_pread64, OWN_ARGUMENT, EQUALS, OWN_MARK, ALLOWED},
        {SYS_brk, 0, IS_AT_LEAST, (uint32_t)(uintptr_t)sbrk(0), ALLOWED},
        {SYS_write, 0, IS_AT_LEAST, STDOUT_FILENO, ALLOWED},
        {SYS_writev, 0, IS_AT_LEAST, STDOUT_FILENO, ALLOWED},
        {SYS_fstat, 0, EQUALS, STDOUT_FILENO, ALLOWED},
        {SYS_newfstatat, 0, EQUALS, STDOUT_FILENO, ALLOWED},
        {SYS_rt_sigaction, 1, EQUALS, 0, ALLOWED},
        {SYS_rt_sigaction, 0, EQUALS, SIGSYS, SECCOMP_RET_ERRNO},
#define ALLOW_HANDLER(signal) {SYS_rt_sigaction, 0, EQUALS, signal, ALLOWED},
        CONFINEMENT_FREE_SIGNALS(ALLOW_HANDLER)
#undef ALLOW_HANDLER
            {SYS_prlimit64, 2, EQUALS, 0, ALLOWED},
        {SYS_prctl, 0, EQUALS, PR_SET_PDEATHSIG, ALLOWED},
    };
    return install(traceless, COUNT_OF(traceless), conditions, COUNT_OF(conditions));
}

long confinement_call(long call, long first, long second, long third, long fourth)
{
    return syscall(call, first, second, third, fourth, 0L, (long)OWN_MARK);
}
