#include "core/rank/startup/snapshot.h"

#include "core/rank/process/timers.h"
#include "core/rank/startup/forking.h"
#include "core/rank/thread/kernel.h"
#include "core/rank/thread/locks.h"
#include "core/rank/transport/link.h"
#include "core/wire/forking.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>

/* A fork has no other thread, no timer, another thread id in its locks, and another run's heap. */
static bool survives_fork(struct snapshot_order order)
{
    return __libc_single_threaded && !timers_were_made() && !locks_are_held() &&
           link_heap()->references + order.references == 0;
}

static void serve(int socket)
{
    uint32_t impurities = link_detach();
    KERNEL(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    KERNEL(SYS_setpgid, 0, 0);
    struct sigaction programs;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &programs);
    uint64_t lane = forking_serve(socket, link_channel(), NULL);
    sigaction(SIGCHLD, &programs, NULL);
    link_attach(lane);
    link_admit(impurities);
}

bool snapshot_take_if_asked(void)
{
    struct snapshot_order order = link_take_snapshot_order();
    if (order.socket == 0)
        return false;
    int program_errno = errno;
    /* As a sibling, it is none of the children that the program may wait for. */
    long copy = survives_fork(order) ? KERNEL(SYS_clone, CLONE_PARENT | SIGCHLD, 0) : -1;
    if (copy < 0)
        KERNEL(SYS_sendto, order.socket, &(struct fork_notice){FORK_DECLINED},
               sizeof(struct fork_notice), MSG_NOSIGNAL, NULL, 0);
    if (copy == 0)
        serve(order.socket);
    else
        KERNEL(SYS_close, order.socket);
    errno = program_errno;
    return copy == 0;
}
