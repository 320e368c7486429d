#include "core/rank/confinement.h"

#include "core/common/base.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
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

/* Calls that are allowed only while some bits of one argument are clear. */
static const struct {
    uint32_t call, argument, forbidden_bits;
} restricted[] = {
    {SYS_write, 0, ~3U},
    {SYS_writev, 0, ~3U},
    {SYS_openat, 2, O_ACCMODE | O_CREAT | O_TRUNC},
#ifdef __x86_64__
    {SYS_open, 1, O_ACCMODE | O_CREAT | O_TRUNC},
#endif
    {SYS_mmap, 3, MAP_SHARED},
    {SYS_clone, 0, CLONE_VM},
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
    /* serving forks */
    SYS_recvmsg, SYS_sendto, SYS_wait4, SYS_signalfd4, SYS_dup3,
#ifdef __x86_64__
    SYS_poll, SYS_dup2, SYS_access, SYS_readlink, SYS_stat, SYS_lstat, SYS_getrlimit,
#endif
};
/* clang-format on */

enum { FIXED_STEPS = 5, STEPS_PER_RESTRICTION = 5 };
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define KILL BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)

static bool confined;

bool confinement_holds(void)
{
    return confined;
}

void confinement_enter(void)
{
    struct sock_filter steps[FIXED_STEPS + STEPS_PER_RESTRICTION * COUNT_OF(restricted) +
                             2 * COUNT_OF(harmless)] = {
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0), KILL, LOAD(nr)};
    struct sock_filter *next = steps + FIXED_STEPS - 1;
    for (size_t i = 0; i < COUNT_OF(restricted); i++) {
        *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, restricted[i].call, 0,
                                               STEPS_PER_RESTRICTION - 1);
        *next++ = (struct sock_filter)LOAD(args[restricted[i].argument]);
        *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K,
                                               restricted[i].forbidden_bits, 0, 1);
        *next++ = (struct sock_filter)KILL;
        *next++ = (struct sock_filter)ALLOW;
    }
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, harmless[i], 0, 1);
        *next++ = (struct sock_filter)ALLOW;
    }
    *next = (struct sock_filter)KILL;

    /* A core dump would be an effect too. */
    confined = ARCHITECTURE != 0 && setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
               prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
               syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                       &(struct sock_fprog){COUNT_OF(steps), steps}) == 0;
}
