#include "core/rank/process/role.h"

#include "core/rank/call/call.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <pthread.h>
#include <sys/single_threaded.h>

extern const char linked_mpi __asm__("PMPI_Init") __attribute__((weak));
extern const char linked_python __asm__("Py_IsInitialized") __attribute__((weak));

/* It is settled at the first question, so that no clock ever jumps from one time to the other. */
static enum { ROLE_UNKNOWN, ROLE_OUTSIDER, ROLE_REAL_RANK, ROLE_RANK, ROLE_CHILD } role;

static void become_child(void)
{
    /* A fork server has no identity, and its children are the ranks. */
    if (link_identity()->job_size > 0)
        role = role == ROLE_RANK || role == ROLE_CHILD ? ROLE_CHILD : ROLE_OUTSIDER;
}

SELDOM static void settle(void)
{
    int program_errno = errno;
    role = ROLE_OUTSIDER;
    bool is_rank = link_is_open() || ((&linked_mpi || &linked_python) && link_preview());
    if (is_rank) {
        role = settings_simulate_system(link_settings()) ? ROLE_RANK : ROLE_REAL_RANK;
        pthread_atfork(NULL, NULL, become_child);
    }
    errno = program_errno;
}

bool role_is_simulated(void)
{
    if (role == ROLE_UNKNOWN)
        settle();
    return role == ROLE_RANK;
}

/* While the process has one thread, and before it can have a child. */
__attribute__((constructor(102))) static void settle_early(void)
{
    role_is_simulated();
}

bool role_is_rank(void)
{
    return role_is_simulated() || role == ROLE_REAL_RANK;
}

bool role_has_ids(void)
{
    return role_is_simulated() || role == ROLE_CHILD;
}

bool role_may_speak(void)
{
    return link_is_open() && !call_current() && (link_knows_thread() || __libc_single_threaded);
}

void role_announce(enum process_event event)
{
    if (!role_is_simulated() || !role_may_speak())
        return;
    int program_errno = errno;
    link_lock();
    link_write(&(struct entry){.type = ENTRY_PROCESS, .process.event = event});
    link_unlock();
    errno = program_errno;
}
