/* semaphores.h: a signal handler may post a semaphore or break off the wait for one, so timers ring
 * while a thread waits. These functions take link_lock themselves. */
#ifndef MPISIM_THREAD_SEMAPHORES_H
#define MPISIM_THREAD_SEMAPHORES_H

#include <stdbool.h>

/* A timer has been set, which the waiting threads must hear of. */
void semaphores_note_timer(void);

/* Whether the main thread waits for one, and is not the caller. */
bool semaphores_block_main_thread(void);

/* Returns once the other threads have run the handlers of the signals that were sent. */
void semaphores_await_handlers(void);

#endif
