/* Runs a command without the system calls that containers or old kernels may refuse. */
#include "core/wire/filter.h"

#include <errno.h>
#include <sys/prctl.h>

int main(int argc, char **argv)
{
    static const uint32_t denied[] = {
        SYS_process_vm_readv, SYS_process_vm_writev, SYS_ptrace,          SYS_kcmp,
        SYS_personality,      SYS_pidfd_open,        SYS_pidfd_getfd,     SYS_unshare,
        SYS_userfaultfd,      SYS_io_uring_setup,    SYS_perf_event_open,
    };
    struct filter filter;
    filter_begin(&filter, SECCOMP_RET_ALLOW);
    for (size_t i = 0; i < COUNT_OF(denied); i++)
        filter_add_call(&filter, denied[i], SECCOMP_RET_ERRNO | EPERM);
    filter_end(&filter, SECCOMP_RET_ALLOW);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && filter_install(&filter, 0) == 0)
        execvp(argv[1], argv + 1);
    return EXIT_FAILURE;
}
