/* stuck_threads.h: the part of a deadlock that lies between the threads of one rank. */
#ifndef MPISIM_STUCK_THREADS_H
#define MPISIM_STUCK_THREADS_H

#include "core/world/interface/state.h"

/* A line of the report. */
struct thread_note {
    const struct process *process;
    const struct site *site;
    char *text;
    bool is_wait; /* and not the place where a lock was taken */
};

/* What the threads of each process wait for outside MPI, and where their locks were taken. */
GArray *stuck_threads_list(const struct world *world);

#endif
