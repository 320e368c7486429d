/* observer.h: the facts of a run, as they are committed. Every callback is optional.
 * core/world/order/order.h says which of them are the edges of happens-before.
 * An observer only reads the world. What steers a run is a chooser. */
#ifndef MPISIM_OBSERVER_H
#define MPISIM_OBSERVER_H

#include "core/world/interface/operations.h"

struct choice;

struct observer {
    const struct world *world; /* set by the world, like `slot` */
    int slot;

    /* The next entry of the process's log is about to be committed. */
    void (*committed)(struct observer *observer, const struct process *process,
                      const struct entry *entry);

    /* Comes before any matching. */
    void (*started)(struct observer *observer, const struct operation *operation);
    /* Also for a probe, which leaves the send to be matched again. */
    void (*matched)(struct observer *observer, const struct operation *send,
                    const struct operation *receive);
    /* MPI_Cancel was called on it, and result.flags says whether that has won. */
    void (*cancelled)(struct observer *observer, const struct thread *thread,
                      const struct operation *operation);
    /* As signal_raise, signal_depend, signal_show and signal_follow. */
    void (*raised)(struct observer *observer, const struct thread *thread,
                   const struct signal *signal, enum edge edge);
    void (*depends)(struct observer *observer, const struct operation *operation,
                    const struct signal *signal, enum edge edge);
    void (*may_see)(struct observer *observer, const struct thread *thread,
                    const struct signal *signal);
    void (*follows)(struct observer *observer, const struct thread *thread,
                    const struct signal *signal);
    /* Its result is fixed. */
    void (*completed)(struct observer *observer, const struct operation *operation);
    /* `thread` learns that the operation is complete: in thread->wait, if that is active. */
    void (*finished)(struct observer *observer, const struct thread *thread,
                     const struct operation *operation);
    /* The operation is about to be freed. */
    void (*retired)(struct observer *observer, const struct operation *operation);

    /* A wait or test begins and ends: thread->wait says which, and thread->clock when. */
    void (*blocked)(struct observer *observer, const struct thread *thread);
    void (*resumed)(struct observer *observer, const struct thread *thread);

    /* A choice was made, whether or not a chooser was asked; choice->answer is final. */
    void (*chose)(struct observer *observer, const struct choice *choice, int by_default);

    /* A claim on a resource was made, granted or released: claim->state says which. */
    void (*claim_changed)(struct observer *observer, const struct claim *claim);

    /* Only if settings.shown. `words` are the two of the fact's payload. */
    void (*noted)(struct observer *observer, const struct thread *thread, const struct fact *fact,
                  const struct site *site, const char *const *words);
    /* The communicator begins or ceases to connect jobs: its `linked_jobs` says which. */
    void (*link_changed)(struct observer *observer, const struct communicator *communicator);
    /* The communicator is about to be freed, in the course of the run. */
    void (*communicator_ended)(struct observer *observer, const struct communicator *communicator);

    void (*process_ended)(struct observer *observer, const struct process *process);
    /* Gaps too. */
    void (*reported)(struct observer *observer, const struct finding *finding);

    /* The last call. The world is still whole, and findings may still be reported. */
    void (*run_ended)(struct observer *observer);
};

/* Each operation and claim has a pointer for the observer to use, which starts as NULL. */
#define OBSERVER_SLOT(observer, item) (((void **)(item)->notes)[(observer)->slot])

/* Keeps the communicator from being freed, until the hold is taken back with a `change` of -1. */
static inline void observer_hold(const struct communicator *communicator, int change)
{
    ((struct communicator *)communicator)->holds += change;
}

#endif
