#include "core/rank/identity/ids.h"

#include "core/common/hash.h"
#include "core/rank/call/next.h"
#include "core/rank/process/role.h"
#include "core/rank/transport/link.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's ids end at 4,194,304, and a run has up to 2^20 processes. */
enum {
    FIRST_RANK_ID = 4317203,
    RANK_ID_CHOICES = 600000,
    FIRST_CHILD_ID = 6000000,
    CHILD_IDS = 4000000,
    CHILD_LIMIT = 1024, /* at one time; further ones show their real ids */
};

struct known_id {
    pid_t shown, real;
};

/* A child of fork inherits them, and so knows its parent and its elder siblings. */
BULKY static struct known_id relatives[CHILD_LIMIT];
static struct {
    int relative_count;
    uint64_t started;
    pid_t forked_as; /* 0 in the rank itself */
    pid_t expected;  /* a handler of SIGCHLD may reap a child before its start has returned */
} own;

pid_t ids_real_pid(void)
{
    return NEXT(getpid)();
}

static pid_t first_rank_id(void)
{
    return FIRST_RANK_ID + (pid_t)(link_settings()->seed % RANK_ID_CHOICES);
}

/* The launcher's comes just before those of the ranks. */
static pid_t own_id(void)
{
    return own.forked_as ? own.forked_as : first_rank_id() + link_identity()->process;
}

static struct known_id *find_relative(pid_t shown, pid_t real)
{
    for (int i = 0; i < own.relative_count; i++)
        if (shown ? relatives[i].shown == shown : relatives[i].real == real)
            return &relatives[i];
    return NULL;
}

bool ids_is_known(pid_t shown)
{
    return shown >= FIRST_RANK_ID && role_has_ids() &&
           (shown == own_id() || find_relative(shown, 0) ||
            link_process_id(shown - first_rank_id()) >= 0);
}

pid_t ids_to_system(pid_t shown)
{
    if (shown < -1 && shown != INT32_MIN)
        return -ids_to_system(-shown);
    if (shown < FIRST_RANK_ID - 1 || !role_has_ids())
        return shown;
    if (shown == own_id())
        return ids_real_pid();
    if (shown == first_rank_id() - 1 && !own.forked_as)
        return NEXT(getppid)();
    const struct known_id *relative = find_relative(shown, 0);
    pid_t real = relative ? relative->real : link_process_id(shown - first_rank_id());
    if (!relative && real >= 0)
        link_admit(IMPURITY_REACHES_RANK);
    return real > 0 ? real : shown;
}

pid_t ids_to_program(pid_t real)
{
    if (real <= 0 || !role_has_ids())
        return real;
    if (real == ids_real_pid())
        return own_id();
    const struct known_id *relative = find_relative(0, real);
    return relative ? relative->shown : real;
}

void ids_expect_child(void)
{
    own.expected =
        FIRST_CHILD_ID + (pid_t)((hash_mix(0, (uint64_t)own_id()) + ++own.started) % CHILD_IDS);
}

static bool remember(struct known_id id)
{
    /* The kernel may have given out again the id of a child that nobody waited for. */
    struct known_id *place = find_relative(0, id.real);
    if (!place && !(place = find_relative(0, 0)) && own.relative_count < CHILD_LIMIT)
        place = &relatives[own.relative_count++];
    if (place)
        *place = id;
    return place != NULL;
}

pid_t ids_add_child(pid_t real)
{
    pid_t shown = own.expected;
    own.expected = 0;
    if (real == 0) {
        remember((struct known_id){own_id(), NEXT(getppid)()});
        own.forked_as = shown;
    }
    return real > 0 && remember((struct known_id){shown, real}) ? shown : real;
}

pid_t ids_of_waited(pid_t real, bool has_ended)
{
    struct known_id *child = real > 0 ? find_relative(0, real) : NULL;
    if (!child)
        return real > 0 && own.expected ? own.expected : real;
    pid_t shown = child->shown;
    if (has_ended)
        *child = (struct known_id){0};
    return shown;
}

/* As ids_to_program, but also of the other ranks. */
static pid_t shown_of_any(pid_t real)
{
    pid_t shown = ids_to_program(real);
    for (int process = 0; shown == real && real > 0 && link_process_id(process) >= 0; process++)
        if (link_process_id(process) == real)
            shown = first_rank_id() + process;
    return shown;
}

void ids_show_sender(siginfo_t *signal)
{
    int code = signal->si_code;
    if (!role_has_ids() ||
        !(signal->si_signo == SIGCHLD || code == SI_USER || code == SI_QUEUE || code == SI_TKILL))
        return;
    signal->si_pid = shown_of_any(signal->si_pid);
}

/* `positions` has a bit for each argument that is an id. */
static void translate(long *words, unsigned positions)
{
    for (int i = 0; positions >> i; i++)
        if (positions >> i & 1)
            words[i] = ids_to_system((pid_t)words[i]);
}

bool ids_serve_call(long number, long *arguments, long *result)
{
    switch (number) {
    case SYS_getpid:
        *result = getpid();
        return true;
    case SYS_getppid:
        *result = getppid();
        return true;
    case SYS_gettid:
        *result = gettid();
        return true;
    case SYS_getrandom:
        *result = getrandom(as_pointer(arguments[0]), (size_t)arguments[1], (unsigned)arguments[2]);
        return true;
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
        translate(arguments, 3);
        return false;
    case SYS_kill:
    case SYS_tkill:
    case SYS_rt_sigqueueinfo:
    case SYS_pidfd_open:
    case SYS_sched_getaffinity:
    case SYS_sched_setaffinity:
    case SYS_move_pages:
    case SYS_process_vm_readv:
    case SYS_process_vm_writev:
        translate(arguments, 1);
        return false;
    case SYS_perf_event_open:
        translate(arguments, 2);
        return false;
    default:
        return false;
    }
}

EXPORT pid_t getpid(void)
{
    return role_has_ids() ? own_id() : ids_real_pid();
}

/* Programs know their first thread by its having the id of the process. */
EXPORT pid_t gettid(void)
{
    return ids_to_program((pid_t)NEXT(syscall)(SYS_gettid));
}

EXPORT pid_t getppid(void)
{
    return role_is_simulated() ? first_rank_id() - 1 : ids_to_program(NEXT(getppid)());
}

static long with_ids(forwarded *next, long *words, unsigned positions)
{
    translate(words, positions);
    return forward_call(next, words);
}

static long giving_id(forwarded *next, long *words, unsigned positions)
{
    return ids_to_program((pid_t)with_ids(next, words, positions));
}

static long controlling(forwarded *next, long *words)
{
    int command = (int)words[1];
    if (command == F_GETOWN) {
        pid_t owner = (pid_t)forward_call(next, words);
        return owner < -1 ? -ids_to_program(-owner) : ids_to_program(owner);
    }
    struct f_owner_ex owner;
    if (command == F_SETOWN_EX && words[2]) {
        owner = *(const struct f_owner_ex *)as_pointer(words[2]);
        owner.pid = ids_to_system(owner.pid);
        words[2] = (long)&owner;
    }
    long result = with_ids(next, words, command == F_SETOWN ? 4 : 0);
    struct flock *lock = as_pointer(words[2]);
    if (command == F_GETLK && (int)result == 0 && lock->l_type != F_UNLCK && role_has_ids())
        lock->l_pid = shown_of_any(lock->l_pid);
    struct f_owner_ex *answer = as_pointer(words[2]);
    if (command == F_GETOWN_EX && (int)result == 0)
        answer->pid = ids_to_program(answer->pid);
    return result;
}

FORWARD(fcntl, controlling)
FORWARD(fcntl64, controlling)
FORWARD(kill, with_ids, 1)
FORWARD(killpg, with_ids, 1)
FORWARD(tgkill, with_ids, 3)
FORWARD(sigqueue, with_ids, 1)
FORWARD(setpgid, with_ids, 3)
FORWARD(tcsetpgrp, with_ids, 2)
FORWARD(getpriority, with_ids, 2)
FORWARD(setpriority, with_ids, 2)
FORWARD(prlimit, with_ids, 1)
FORWARD(prlimit64, with_ids, 1)
FORWARD(ptrace, with_ids, 2)
FORWARD(pidfd_open, with_ids, 1)
FORWARD(clock_getcpuclockid, with_ids, 1)
FORWARD(process_vm_readv, with_ids, 1)
FORWARD(process_vm_writev, with_ids, 1)
FORWARD(sched_getaffinity, with_ids, 1)
FORWARD(sched_setaffinity, with_ids, 1)
FORWARD(sched_getparam, with_ids, 1)
FORWARD(sched_setparam, with_ids, 1)
FORWARD(sched_getscheduler, with_ids, 1)
FORWARD(sched_setscheduler, with_ids, 1)
FORWARD(posix_spawnattr_setpgroup, with_ids, 2)
FORWARD(getpgid, giving_id, 1)
FORWARD(getsid, giving_id, 1)
FORWARD(getpgrp, giving_id, 0)
FORWARD(setsid, giving_id, 0)
