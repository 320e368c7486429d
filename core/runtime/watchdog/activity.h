/* activity.h: what a process's threads are doing outside MPI, as the kernel shows it. */
#ifndef MPISIM_ACTIVITY_H
#define MPISIM_ACTIVITY_H

#include "core/common/base.h"

/* In rising order of the hope that the process will act again by itself. */
enum activity_kind {
    ACTIVITY_STUCK,   /* waits for another thread, or for the simulator, with no time limit */
    ACTIVITY_DOZING,  /* sleeps or polls */
    ACTIVITY_BLOCKED, /* waits for a lock on a file, a pipe or a socket */
    ACTIVITY_BUSY,    /* computes, or waits for its input, a child or a debugger */
};

struct activity {
    enum activity_kind kind; /* of its most hopeful thread */
    uint64_t switches;       /* changes whenever one of its threads has run */
};

struct activity activity_of(int pid);

static inline void activity_add(struct activity *all, struct activity one)
{
    all->kind = one.kind > all->kind ? one.kind : all->kind;
    all->switches += one.switches;
}

/* A file of /proc/PID, or of its `task` if that is not NULL; empty if it cannot be read. */
char *activity_read(int pid, const char *task, const char *name);

struct processor_time {
    int64_t user_ms, system_ms;
};

struct processor_time activity_processor_time(int pid);

/* Whether it can write to memory that other processes see, apart from the channel. */
bool activity_shares_memory(int pid);

/* Whether this process has started it, directly or through others. */
bool activity_is_descendant(int pid);

#endif
