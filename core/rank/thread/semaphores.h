/* semaphores.h: a signal handler may post a semaphore, so timers ring while a thread waits for one.
 */
#ifndef MPISIM_THREAD_SEMAPHORES_H
#define MPISIM_THREAD_SEMAPHORES_H

/* A timer has been set, which the waiting threads must hear of. It takes link_lock itself. */
void semaphores_note_timer(void);

#endif
