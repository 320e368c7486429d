/* checkpoint.h: keeps a process at the start of an MPI call, for a director.
 * Only calls that write to the log come here; those that a rank answers by itself do not. */
#ifndef MPISIM_CHECKPOINT_H
#define MPISIM_CHECKPOINT_H

#include "core/world/interface/state.h"

/* `entry` is the first of a call. Nothing in it has been checked but its thread. */
struct checkpoint {
    /* False keeps the thread until checkpoint_open, and its process too unless the entry only
     * announces the call. It may also end the process. */
    bool (*admits)(struct checkpoint *checkpoint, struct thread *thread, const struct entry *entry);
    /* The call begins, at once or after checkpoint_open. */
    void (*passed)(struct checkpoint *checkpoint, struct thread *thread, const struct entry *entry);
};

/* The thread that was kept goes on with its call now. */
void checkpoint_open(struct world *world, struct thread *thread);

/* For an entry with ENTRY_ANNOUNCES. */
entry_handler checkpoint_commit_announcement;

/* For world_commit. If it returns false, the checkpoint has taken the entry. */
bool checkpoint_pass(struct world *world, struct thread *thread, struct entry *entry);

/* Commits the entry that the checkpoint took from this process. */
void checkpoint_commit_kept(struct world *world, struct process *process);

#endif
