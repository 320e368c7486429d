#include "core/rank/thread/baton.h"

#include "core/rank/thread/kernel.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

enum presence { INSIDE, OUTSIDE, DISPOSSESSED };

/* A thread that has been found to spin or block will likely do so again, and so gets less time. */
enum {
    FIRST_LOOK_MS = 16,
    LONGEST_LOOK_MS = 128,
    FIRST_SPIN_MS = 2000,
    LEAST_SPIN_MS = 4,
    MOST_HALVINGS = 10,
};

_Atomic int baton_starting_threads;
static struct rank_thread *_Atomic holder;
static _Atomic uint32_t entrances; /* changes whenever the holder enters the library */
static _Atomic int spin_halvings, look_halvings;
static _Atomic pid_t departing;

void baton_introduce(struct rank_thread *self)
{
    self->id = pthread_self();
    self->task = (pid_t)KERNEL(SYS_gettid);
    pthread_getcpuclockid(self->id, &self->processor_clock);
}

void baton_create(struct rank_thread *self, bool is_inside)
{
    self->presence = is_inside ? INSIDE : OUTSIDE;
    holder = self;
}

bool baton_enter(struct rank_thread *self)
{
    if (atomic_exchange(&self->presence, INSIDE) != OUTSIDE)
        return false;
    atomic_store_explicit(&entrances, atomic_load_explicit(&entrances, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    return true;
}

void baton_leave(struct rank_thread *self)
{
    atomic_store_explicit(&self->presence, OUTSIDE, memory_order_release);
}

bool baton_is_held_by(const struct rank_thread *self)
{
    return atomic_load_explicit(&holder, memory_order_relaxed) == self;
}

void baton_pass(struct rank_thread *next, const struct rank_thread *ending)
{
    /* The first thread stays, as a zombie, until the process ends. */
    if (ending && ending->task != KERNEL(SYS_getpid))
        departing = ending->task;
    holder = next;
    next->has_baton = true;
    kernel_wake(&next->has_baton);
}

/* The kernel runs them when a system call returns. */
void baton_await_handlers(struct rank_thread *thread)
{
    enum { LIMIT_SECONDS = 5, PAUSE_NS = 50000 };
    if (baton_is_held_by(thread) || thread->state == RUN_ASTRAY || thread->state == RUN_ENDED)
        return;
    vtime end = clock_real_ns() + LIMIT_SECONDS * VTIME_SECOND;
    for (uint32_t before = thread->naps; thread->naps - before < 2 && clock_real_ns() < end;) {
        kernel_wake(&thread->has_baton);
        KERNEL(SYS_nanosleep, &(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
}

static void outlast_departing(void)
{
    enum { MOST_YIELDS = 100000 };
    pid_t task = departing ? atomic_exchange(&departing, 0) : 0;
    for (int i = 0; task && i < MOST_YIELDS && KERNEL(SYS_tgkill, KERNEL(SYS_getpid), task, 0) == 0;
         i++)
        KERNEL(SYS_sched_yield);
}

/* Whether the task sleeps in a call that may need another thread or process to end. Waits for the
 * disk, and for the simulator to take output or to serve a file, end by themselves. */
static bool waits_for_others(pid_t task)
{
    /* clang-format off */
    static const long calls[] = {
        SYS_futex, SYS_read, SYS_readv, SYS_recvfrom, SYS_recvmsg, SYS_sendto, SYS_sendmsg,
        SYS_accept, SYS_accept4, SYS_connect, SYS_ppoll, SYS_pselect6, SYS_epoll_pwait, SYS_wait4,
        SYS_waitid, SYS_rt_sigtimedwait, SYS_rt_sigsuspend, SYS_nanosleep, SYS_clock_nanosleep,
        SYS_restart_syscall, SYS_flock, SYS_fcntl, SYS_msgrcv, SYS_semop, SYS_semtimedop,
        SYS_mq_timedreceive, SYS_write, SYS_writev,
#ifdef SYS_poll
        SYS_poll, SYS_select, SYS_epoll_wait, SYS_pause,
#endif
    };
    /* clang-format on */
    bool was_starting = baton_starting_threads > 0;
    char text[64];
    snprintf(text, sizeof text, "/proc/self/task/%d/syscall", task);
    long file = KERNEL(SYS_openat, AT_FDCWD, text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    long length = KERNEL(SYS_read, file, text, sizeof text - 1);
    KERNEL(SYS_close, file);
    text[larger(length, 0)] = '\0';
    char *rest;
    long call = strtol(text, &rest, 10);
    if (rest == text || (call == SYS_futex && was_starting) ||
        ((call == SYS_write || call == SYS_writev) && strtol(rest, NULL, 0) <= STDERR_FILENO))
        return false;
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i] == call)
            return true;
    return false;
}

/* What a parked thread has seen of the holder, since that last entered the library. */
struct sighting {
    struct rank_thread *thread;
    uint32_t entrances;
    vtime first_time, last_time; /* of its processor */
};

static void halve(_Atomic int *halvings, int times)
{
    *halvings = (int)smaller(*halvings + times, MOST_HALVINGS);
}

static struct stray look_at_holder(struct sighting *seen)
{
    struct rank_thread *thread = holder;
    if (thread->presence != OUTSIDE)
        return (struct stray){0};
    vtime time = kernel_time(thread->processor_clock);
    if (thread != seen->thread || entrances != seen->entrances) {
        *seen = (struct sighting){thread, entrances, time, time};
        return (struct stray){0};
    }
    bool blocks = time - seen->last_time < MILLISECOND_NS / 4 && waits_for_others(thread->task);
    vtime limit_ms = thread->is_likely_to_spin ? 0 : FIRST_SPIN_MS >> spin_halvings;
    bool spins =
        !blocks && (time - seen->first_time) / MILLISECOND_NS >= larger(limit_ms, LEAST_SPIN_MS);
    seen->last_time = time;
    uint32_t outside = OUTSIDE;
    /* On a busy machine, what was just seen may have been a wait inside the library. */
    if (!(blocks || spins) || thread->presence != OUTSIDE || entrances != seen->entrances ||
        !atomic_compare_exchange_strong(&thread->presence, &outside, DISPOSSESSED))
        return (struct stray){0};
    halve(&look_halvings, 1);
    halve(&spin_halvings, spins && limit_ms > 0 ? 2 : 0);
    return (struct stray){thread, spins};
}

struct stray baton_await(struct rank_thread *self, bool (*is_wanted)(void))
{
    struct sighting seen = {0};
    vtime pause_ms = larger(FIRST_LOOK_MS >> look_halvings, 1);
    while (!atomic_exchange(&self->has_baton, false)) {
        self->naps++;
        if (kernel_wait(&self->has_baton, false, pause_ms * MILLISECOND_NS))
            continue;
        if (!is_wanted()) {
            pause_ms = LONGEST_LOOK_MS;
            continue;
        }
        struct stray stray = look_at_holder(&seen);
        if (stray.thread) {
            holder = self;
            return stray;
        }
        pause_ms = smaller(pause_ms + pause_ms / 4 + 1, LONGEST_LOOK_MS);
    }
    outlast_departing();
    return (struct stray){0};
}
