/* state.h: a window, as the parts of this folder share it. It lasts as long as its communicator. */
#ifndef MPISIM_WORLD_RMA_STATE_H
#define MPISIM_WORLD_RMA_STATE_H

#include "core/wire/window.h"
#include "core/world/engine/resource.h"
#include "core/world/engine/subjects.h"
#include "core/world/rma/flags.h"
#include "core/world/rma/sharing.h"
#include "core/world/rma/spin.h"
#include "core/world/rma/window.h"

/* A synchronisation call of one member. */
struct sync_call {
    const struct process *process;
    const struct site *site; /* NULL if there has been none */
    uint32_t assertion;
};

/* One origin's dealings with one target. */
struct pair {
    uint64_t key;
    struct window_member *origin, *target;
    struct route route;
    vtime last_arrival;
    struct period *unflushed;     /* of its puts and accumulates */
    struct period *unfetched;     /* of its fetches that have no request */
    struct window_access *latest; /* held; the next one may be the same */
    struct pair *next_unflushed;  /* in the origin's list, if `listed` */
    bool listed;

    GQueue atomics; /* transfers, which are applied in order */
    GQueue held;    /* transfers that wait for their flush */
    struct spin atomic_spin, lock_spin;
    struct fetched_value fetched; /* by its latest atomic fetch */

    struct sync_call lock; /* while it is held or asked for */
    struct claim claim;
    GList locker_link;
    struct resource own_lock; /* claimed when its MPI_MODE_NOCHECK is untrue */

    bool posted, awaits_post;
};

/* An exposure or access epoch of post, start, complete and wait. */
struct epoch {
    struct sync_call call;
    struct operation *operation; /* while it is not done */
    GPtrArray *pairs;
    guint missing;
    vtime ready_at;
};

/* One member's part of the window, and that member as an origin. */
struct window_member {
    struct window *window;
    struct process *process;
    int rank;
    bool open, shared;
    bool exposed; /* it counts among its process's exposures */
    struct intervals memory;

    struct access_table accesses;
    uint64_t accesses_fences; /* how many fences came before them */
    /* The unified memory model lets the owner poll, and then flags do not count. */
    bool owner_syncs;        /* it may be a loop whose first round succeeded */
    bool owner_polls;        /* it loads, and then calls MPI_Win_sync */
    struct clock *flags_set; /* what those knew whose atomic or small writes have been applied */
    struct flag_readers readers;
    uint64_t updates, updates_seen;
    struct signal written; /* by each transfer that a loop could be waiting for */
    struct resource atomics;
    struct sharer sharer;

    struct pair *unflushed; /* pairs in which it is the origin */

    uint64_t fences;
    struct sync_call fence[2]; /* by parity: an origin may still be in the epoch before */

    struct resource lock;
    struct resource spare_lock; /* for those who find `lock` taken with MPI_MODE_NOCHECK */
    GQueue lockers;
    int locks[2], unchecked_locks[2]; /* held or asked for: shared ones, then exclusive ones */
    struct signal unlocked[2];        /* the same, raised by their past holders */
    struct sync_call last_lock;
    struct process_tick last_unlock;

    struct epoch exposure, access;
    bool in_exposure;
    vtime posted_at;
    struct process_tick post_moment;
    struct signal posted, completed;
    GSList *awaiting_wait; /* struct period, held */
    struct process_tick exposure_end;
};

struct window {
    struct communicator *communicator;
    GHashTable *pairs;           /* by key */
    bool used, fence_epoch_used; /* by a transfer */
    uint64_t fences;             /* the most that any member has entered */
    struct sync_call last_fence; /* the first call of that one */
    struct clock *synced;        /* of a shared one: what the callers of MPI_Win_sync knew */
    struct sharing sharing;
    struct window_member parts[];
};

/* An entry that is being committed, from a member of an open window. */
struct window_call {
    struct world *world;
    struct thread *thread;
    struct entry *entry;
    const struct window_step *fields;
    struct window_member *self;
    const struct site *site;
};

/* As an entry_handler. */
typedef bool step_handler(const struct window_call *step);

step_handler transfer_commit, transfer_commit_flush, transfer_commit_fetched;
step_handler passive_commit_lock, passive_commit_unlock, passive_commit_sync,
    passive_commit_ask_early;
step_handler active_commit_fence, active_commit_post, active_commit_start, active_commit_complete;

/* NULL if either is no rank of the window. */
struct pair *step_pair(const struct window_call *step, int origin, int target);

/* The operation that the entry begins, not yet announced; NULL if its slot is not free. */
struct operation *step_operation(const struct window_call *step,
                                 const struct operation_class *class, void *detail);

static inline struct sync_call step_call(const struct window_call *step)
{
    return (struct sync_call){step->self->process, step->site, step->fields->assertion};
}

static inline struct location sync_location(struct sync_call call)
{
    return call.process ? process_location(call.process, call.site) : (struct location){0};
}

/* As world_fault and world_fault_with, at the step. `other` is a struct sync_call. */
static inline struct location step_location(const struct window_call *step)
{
    return location_on(sync_location(step_call(step)), step->self->window->communicator);
}

#define step_fault(step, rule, ...)                                                                \
    world_fault((step)->world, rule, step_location(step), __VA_ARGS__)
#define step_fault_with(step, rule, label, other, ...)                                             \
    world_fault_with((step)->world, rule, step_location(step), label, sync_location(other),        \
                     __VA_ARGS__)

/* The step's runs: those at the start of its payload, or else its one range. They are a copy, to
 * free with g_free. NULL unless each is a range of at least one byte. */
struct range *step_runs(const struct window_call *step);

/* From now on its process runs only in its turns, so it sees each transfer at a fixed point. */
void part_expose(struct window_member *part);

/* The origin has learnt that its transfers are done: to one target, or to all. */
void transfer_flush(struct world *world, struct pair *pair);
void transfer_flush_all(struct world *world, struct window_member *origin);

/* Reports a write that the target has promised would not come. */
void active_check_write(const struct window_call *step, const struct pair *pair);

#endif
