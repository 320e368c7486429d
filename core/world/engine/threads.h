/* threads.h: a process whose threads run one at a time (core/wire/thread_step.h).
 * At most one of them is released or running. Those whose replies are due queue for that, and so
 * does the process's alarm, which stands for the threads that wait for nothing of the world's.
 * A thread that is in no MPI call counts as blocked while another runs. */
#ifndef MPISIM_WORLD_THREADS_H
#define MPISIM_WORLD_THREADS_H

#include "core/world/engine/world.h"

/* What a thread that is outside MPI waits for, once the world has stalled. */
struct stuck_thread {
    char *what; /* NULL if it has not said */
    const struct site *site, *held_at;
    int other;    /* a thread, or THREAD_NOBODY */
    bool is_held; /* by that one */
};

entry_handler threads_commit_step;

/* Whether the entry tells of a thread, which need not be the one that runs. */
bool threads_is_told_of(const struct entry *entry);

/* The thread that an entry names, or NULL. Unless it is only told of, the turn passes to it. */
struct thread *threads_author(struct world *world, struct process *process,
                              const struct entry *entry);

/* For turn.c: the thread's reply is ready; it has been sent; the thread has stopped running. */
void threads_resume(struct world *world, struct thread *thread, bool may_run_ahead);
void threads_note_reply(struct world *world, struct process *process);
void threads_note_block(struct world *world, struct process *process);

/* The world has stalled. Returns true if threads are to say what they wait for first. */
bool threads_ask_why(struct world *world);
const struct stuck_thread *threads_why(const struct thread *thread);

/* Where the checkpoint keeps the announcement of the call at which it holds the thread. */
struct entry **threads_kept_entry(const struct thread *thread);

void threads_destroy(struct process *process);

#endif
