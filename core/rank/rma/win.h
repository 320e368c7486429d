/* win.h: a window, as one member sees it. The rank checks its own epochs; what concerns two
 * members is for the simulator (core/world/rma/window.h). */
#ifndef MPISIM_RANK_RMA_WIN_H
#define MPISIM_RANK_RMA_WIN_H

#include "core/rank/attribute/info.h"
#include "core/rank/comm/comm.h"
#include "core/rank/datatype/runs.h"
#include "core/rank/request/request.h"
#include "core/rank/transport/link.h"

#include <uthash.h>

/* What every member knows of each other's part. */
struct win_part {
    int64_t address; /* as in core/wire/window.h */
    int64_t bytes, unit;
    int32_t no_locks, host;
};

/* A target of the access epoch. A fence has none, and MPI_Win_lock_all those used so far. */
struct target {
    int rank;
    site_id opened_at;
    bool acquiring;
    bool unflushed;
    struct pending *pending; /* its transfers that have not been delivered */
    struct guard *kept;      /* the buffers of those that were delivered before the program asked */
    UT_hash_handle hh;
};

enum epoch_kind { EPOCH_NONE, EPOCH_FENCE, EPOCH_START, EPOCH_LOCK, EPOCH_LOCK_ALL };

struct win {
    struct object object;
    struct comm *comm; /* its own; held */
    int flavor;
    struct info *hints;
    struct payload parts;  /* struct win_part, by rank; all members share it */
    struct payload shared; /* the memory of a shared window */
    void *allocation;      /* the memory of MPI_Win_allocate */
    struct intervals exposures;

    /* A fence opens an epoch only if a transfer follows it. Until then `fenced_at` alone is set. */
    enum epoch_kind epoch;
    site_id opened_at, fenced_at;
    int assertion; /* of MPI_Win_lock_all */
    struct target *targets;
    int null_locks; /* on MPI_PROC_NULL */
    site_id first_transfer_at;
    struct request *posted;   /* the exposure epoch; held */
    site_id stored_at;        /* the program's last store to it since it last synchronised */
    site_id lock_after_fence; /* a lock with transfers, since the last fence */
    struct {
        site_id fence, lock;
    } nested; /* the first such lock that another fence followed, for MPI_Win_free to judge */

    struct pending *pending;
    int pending_count;  /* of those that have no handle */
    struct guard *kept; /* as in a target, for a fence epoch */
    bool targets_keep;  /* some target may have kept buffers */
    bool fetched;       /* there has been a fetch that has no handle */
    bool unflushed;
    int error; /* of a transfer that has no request, until a synchronisation returns it */
};

static inline const struct win_part *win_part(const struct win *win, int rank)
{
    return (const struct win_part *)payload_data(link_heap(), &win->parts) + rank;
}

static inline struct entry win_entry(const struct win *win, enum step_kind kind)
{
    struct entry entry = link_entry(ENTRY_WINDOW);
    entry.window = (struct window_step){
        .context = win->comm->context, .member = win->comm->member, .kind = kind};
    return entry;
}

/* Gives the entry these runs, and returns the room for `data_bytes` that follows them. */
void *win_entry_set_runs(struct entry *entry, struct runs runs, size_t data_bytes);

/* Logs a step that needs no answer and no more than a target. */
static inline void win_tell(const struct win *win, enum step_kind kind, int target)
{
    struct entry entry = win_entry(win, kind);
    entry.window.target = target;
    link_write(&entry);
}

#endif
