/* turn.h: when threads run. A reply goes out as soon as it is known, so that processes compute
 * side by side, but what a process then does is committed only at its turn in virtual time. */
#ifndef MPISIM_TURN_H
#define MPISIM_TURN_H

#include "core/world/engine/world.h"

/* Adds a thread that is already running, and whose turn comes now. */
struct thread *thread_new(struct world *world, struct process *process);
void thread_destroy(struct thread *thread);

/* Makes the thread part of its process's current turn. */
void thread_run(struct world *world, struct thread *thread);

void thread_block(struct world *world, struct thread *thread);

/* Ends the process's turn in the middle of its log. It goes on after thread_await_turn. */
void threads_suspend(struct world *world, struct process *process);

/* Gives a thread that needs no reply a turn at its clock. */
void thread_await_turn(struct world *world, struct thread *thread);

bool timer_begins_turn(const struct timer *timer);

/* Gives thread->reply room for so many completions; NULL if the heap is full. */
struct completion *thread_make_reply(struct world *world, struct thread *thread, uint32_t count);

/* Sends thread->reply to a blocked thread, whose next turn is at its clock. */
void thread_resume(struct world *world, struct thread *thread);

/* The same, at once. */
void thread_release(struct world *world, struct thread *thread);

/* Sets a timer for now, when the process's threads are released. */
void thread_set_release_timer(struct world *world, const struct process *process,
                              struct timer *timer);

/* From now on the process may write entries outside its turns. */
void process_add_outsider(struct world *world, struct process *process);

/* Sends thread->reply to a running thread, whose turn goes on. */
void thread_answer(struct world *world, struct thread *thread);

entry_handler thread_commit_extra_threads;
entry_handler thread_commit_pause;

#endif
