#include "core/rank/thread/timekeeper.h"

#include "core/rank/process/timers.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

static bool is_running;

/* It ends when it has nothing to ring, since a process lasts as long as its last thread. */
static void *keep_time(void *unused)
{
    pthread_detach(pthread_self());
    while (timers_next_of_timekeeper() != VTIME_NEVER && scheduler_enter()) {
        scheduler_wait(&is_running, timers_next_of_timekeeper(), (struct wait_reason){0});
        sync_acquire(&is_running);
        link_unlock();
        timers_ring_for_timekeeper();
    }
    is_running = false;
    return NULL;
}

bool timekeeper_start(void)
{
    link_lock();
    bool is_wanted = !is_running && scheduler_start();
    link_unlock();
    if (!is_wanted)
        return is_running;
    /* As in the C library, neither it nor the threads that it starts take signals. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    is_running = pthread_create(&(pthread_t){0}, NULL, keep_time, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_running;
}

void timekeeper_note_timer(void)
{
    if (!timekeeper_start() || !scheduler_enter())
        return;
    sync_release(&is_running);
    scheduler_wake(&is_running, 1);
    link_unlock();
}
