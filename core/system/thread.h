/* thread.h: a helper thread of mpisim's own. */
#ifndef MPISIM_FILES_THREAD_H
#define MPISIM_FILES_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* It takes no signal, so those still break the main thread's calls. */
static inline bool helper_thread_start(pthread_t *thread, void *(*work)(void *), void *data)
{
    enum { STACK_BYTES = 1 << 20 };
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

#endif
