/* sync.h: happens-before among the threads of a rank, as vector clocks.
 * Where order may exist unseen, it is assumed: that can hide a fault, but never makes one up.
 * The simulator hears of an edge only if it lies between entries of two threads.
 * All of this needs link_lock, and the scheduler to be on. */
#ifndef MPISIM_THREAD_SYNC_H
#define MPISIM_THREAD_SYNC_H

#include "core/wire/entry.h"

/* What a thread has done before it releases an object comes before what one does after a later
 * acquire. An object is only an address. */
void sync_release(const void *object);
void sync_acquire(const void *object);

/* A moment of one thread. All zeros is before everything. */
struct moment {
    uint32_t thread, tick, serial;
};

/* Who last took an object or raced for it. */
struct visit {
    uint32_t thread;      /* its number, plus 1; 0 if none has */
    const void *caller;   /* while it holds the object */
    site_id site;         /* the same with its callers, if they are known */
    bool was_asked;       /* the simulator gave it its turn */
    struct moment moment; /* of a volatile access */
};
struct visit *sync_visit_of(const void *object);

/* The thread may have seen, by polling, all that the others have done. */
void sync_assume_all(void);

/* So may every thread from now on, whenever it gets to run. */
void sync_lose_track(void);

/* Whether the program is watched in a way that shows its atomic accesses. */
bool sync_sees_atomics(void);

void sync_note_switch(void);
void sync_note_sleep(void);

struct moment sync_now(void);
bool sync_has_seen(struct moment moment);

/* The calling thread is about to log the entry, or has had its reply. MPI calls can also order two
 * threads by way of another rank. */
void sync_note_entry(const struct entry *entry);
void sync_note_reply(const struct entry *question, bool has_waited);

#endif
