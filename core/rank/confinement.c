#include "core/rank/confinement.h"

#include "core/common/base.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE 0
#endif

/* In the sixth argument, it marks a call as the library's own. */
enum { OWN_ARGUMENT = 5, OWN_MARK = 0x6d706973 };

enum test { HAS_NONE_OF, EQUALS, IS_AT_LEAST };

enum verdict { ALLOWED, TRAPPED, SKIPPED };

/* Gives a call its verdict if the low half of one argument passes a test. */
struct condition {
    uint32_t call, argument;
    enum test test;
    uint32_t value;
    enum verdict verdict;
};

static const struct condition restricted[] = {
    {SYS_write, 0, HAS_NONE_OF, ~3U},
    {SYS_writev, 0, HAS_NONE_OF, ~3U},
    {SYS_openat, 2, HAS_NONE_OF, O_ACCMODE | O_CREAT | O_TRUNC},
#ifdef __x86_64__
    {SYS_open, 1, HAS_NONE_OF, O_ACCMODE | O_CREAT | O_TRUNC},
#endif
    {SYS_mmap, 3, HAS_NONE_OF, MAP_SHARED},
    {SYS_clone, 0, HAS_NONE_OF, CLONE_VM},
    {SYS_getrusage, OWN_ARGUMENT, EQUALS, OWN_MARK},
};

/* No call here makes a descriptor that can be written to, so the fork server's are harmless. */
/* clang-format off */
static const uint32_t harmless[] = {
    /* waiting */
    SYS_futex, SYS_sched_yield, SYS_ppoll, SYS_clock_nanosleep, SYS_restart_syscall,
    /* memory */
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_process_vm_readv,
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

enum { STEP_LIMIT = 256 };
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define JUMP(test, value, yes, no) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, yes, no)
#define RETURN(verdict) BPF_STMT(BPF_RET | BPF_K, verdict)

struct filter {
    struct sock_filter steps[STEP_LIMIT];
    unsigned short count;
};

static bool confined;

bool confinement_holds(void)
{
    return confined;
}

static void add(struct filter *filter, struct sock_filter step)
{
    if (filter->count == STEP_LIMIT)
        abort();
    filter->steps[filter->count++] = step;
}
#define ADD(filter, step)                                                                          \
    add(filter, (struct sock_filter)step) /* NOLINT(bugprone-macro-parentheses) */

static void add_condition(struct filter *filter, const struct condition *condition)
{
    static const uint16_t jumps[] = {
        [HAS_NONE_OF] = BPF_JSET, [EQUALS] = BPF_JEQ, [IS_AT_LEAST] = BPF_JGE};
    static const uint32_t actions[] = {
        [ALLOWED] = SECCOMP_RET_ALLOW, [TRAPPED] = SECCOMP_RET_TRAP, [SKIPPED] = SECCOMP_RET_ERRNO};
    bool is_negated = condition->test == HAS_NONE_OF;
    ADD(filter, JUMP(BPF_JEQ, condition->call, 0, 4));
    ADD(filter, LOAD(args[condition->argument]));
    ADD(filter, JUMP(jumps[condition->test], condition->value, is_negated, !is_negated));
    ADD(filter, RETURN(actions[condition->verdict]));
    ADD(filter, LOAD(nr));
}

/* The first condition that is met decides. A call that is not allowed kills the process. */
static bool install(const uint32_t *calls, size_t call_count, const struct condition *conditions,
                    size_t condition_count)
{
    struct filter filter = {.count = 0};
    ADD(&filter, LOAD(arch));
    ADD(&filter, JUMP(BPF_JEQ, ARCHITECTURE, 1, 0));
    ADD(&filter, RETURN(SECCOMP_RET_KILL_PROCESS));
    ADD(&filter, LOAD(nr));
    for (size_t i = 0; i < condition_count; i++)
        add_condition(&filter, &conditions[i]);
    for (size_t i = 0; i < call_count; i++) {
        ADD(&filter, JUMP(BPF_JEQ, calls[i], 0, 1));
        ADD(&filter, RETURN(SECCOMP_RET_ALLOW));
    }
    ADD(&filter, RETURN(SECCOMP_RET_KILL_PROCESS));
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &(struct sock_fprog){filter.count, filter.steps}) == 0;
}

void confinement_enter(void)
{
    /* A core dump would be an effect too. */
    confined = ARCHITECTURE != 0 && setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
               prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
               install(harmless, COUNT_OF(harmless), restricted, COUNT_OF(restricted));
}

bool confinement_tighten(void)
{
    const struct condition conditions[] = {
        {SYS_exit_group, OWN_ARGUMENT, EQUALS, OWN_MARK},
        {SYS_exit_group, 0, EQUALS, 0, TRAPPED},
        {SYS_exit_group, 0, IS_AT_LEAST, 1},
        {SYS_madvise, OWN_ARGUMENT, EQUALS, OWN_MARK},
        {SYS_pread64, OWN_ARGUMENT, EQUALS, OWN_MARK},
        {SYS_brk, 0, IS_AT_LEAST, (uint32_t)(uintptr_t)sbrk(0)},
        {SYS_write, 0, IS_AT_LEAST, STDOUT_FILENO},
        {SYS_writev, 0, IS_AT_LEAST, STDOUT_FILENO},
        {SYS_fstat, 0, EQUALS, STDOUT_FILENO},
        {SYS_newfstatat, 0, EQUALS, STDOUT_FILENO},
        {SYS_rt_sigaction, 1, EQUALS, 0},
        {SYS_rt_sigaction, 0, EQUALS, SIGSYS, SKIPPED},
#define ALLOW_HANDLER(signal) {SYS_rt_sigaction, 0, EQUALS, signal},
        CONFINEMENT_FREE_SIGNALS(ALLOW_HANDLER)
#undef ALLOW_HANDLER
            {SYS_prlimit64, 2, EQUALS, 0},
        {SYS_prctl, 0, EQUALS, PR_SET_PDEATHSIG},
    };
    return install(traceless, COUNT_OF(traceless), conditions, COUNT_OF(conditions));
}

long confinement_call(long call, long first, long second, long third, long fourth)
{
    return syscall(call, first, second, third, fourth, 0L, (long)OWN_MARK);
}
