/* access.h: one read or write of a window's memory or of a file, as the race checks keep it. */
#ifndef MPISIM_WORLD_ACCESS_H
#define MPISIM_WORLD_ACCESS_H

#include "core/world/order/causality.h"

/* A stretch of one process's run whose end several accesses wait for. It is a GRcBox. */
struct period {
    struct process_tick end;
};

/* Two accesses can race if one writes, unless they are atomic in the same group. Then they can
 * only differ in their arithmetic. */
struct access_kind {
    bool writes;
    bool local;            /* by the owner of the memory, so in order with all others of its own */
    uint32_t arithmetic;   /* the operation of an atomic one, or 0 if it only reads or replaces */
    uint64_t atomic_group; /* or 0 */
};

/* The first member of a block from g_new, which has one reference at first. */
struct data_access {
    uint32_t references;
    /* Accesses of a process with the same `slot` complete in the order in which they began. */
    uint32_t slot;
    struct access_kind kind;
    const struct process *process;
    const struct site *site;
    call_id call;               /* 0 if it stands for several, or for a load or store */
    struct period *completion;  /* held */
    struct period *sync_period; /* held; of a file access, until its handle is synchronised */
};

static inline struct location access_location(const struct data_access *access)
{
    return in_call(process_location(access->process, access->site), access->call);
}

static inline struct data_access *access_retain(struct data_access *access)
{
    access->references++;
    return access;
}

static inline void access_release(struct data_access *access)
{
    if (--access->references > 0)
        return;
    g_clear_pointer(&access->completion, g_rc_box_release);
    g_clear_pointer(&access->sync_period, g_rc_box_release);
    g_free(access);
}

/* A new reference to `*period`, which is begun if it is NULL. */
static inline struct period *period_join(struct period **period)
{
    if (!*period)
        *period = g_rc_box_new0(struct period);
    return g_rc_box_acquire(*period);
}

/* Ends the period, if there is one, and leaves NULL. */
static inline void period_end(struct period **period, struct world *world,
                              const struct process *process)
{
    if (*period)
        (*period)->end = causality_mark(world, process);
    g_clear_pointer(period, g_rc_box_release);
}

#endif
