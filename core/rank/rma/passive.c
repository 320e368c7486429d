/* passive.c: locks, flushes and MPI_Win_sync (12.5.3, 12.5.4). */
#include "core/rank/call/check.h"
#include "core/rank/request/poll.h"
#include "core/rank/rma/epoch.h"
#include "core/rank/rma/pending.h"
#include "impl.h"

#include <sys/single_threaded.h>

static int check_lockable(const struct win *win, int rank)
{
    if (win_part(win, rank)->no_locks)
        return call_fault_with(RULE_RMA_LOCKS_RULED_OUT, .made = win->object.made_at);
    return MPI_SUCCESS;
}

int impl_win_lock(int lock_type, int rank, int assertion, struct win *win)
{
    if (lock_type != MPI_LOCK_SHARED && lock_type != MPI_LOCK_EXCLUSIVE)
        return call_fault(RULE_RMA_INVALID_LOCK_TYPE, .lock_type = DECIMAL(lock_type));
    int error = check_peer(rank, win->comm->size, "rank");
    if (error || (error = epoch_check_assertion(assertion, MPI_MODE_NOCHECK)) ||
        (win->epoch != EPOCH_LOCK && (error = epoch_check_no_access(win))) ||
        (rank != MPI_PROC_NULL && (error = check_lockable(win, rank))))
        return error;
    const struct target *held = epoch_find_target(win, rank);
    if (held)
        return call_fault_with(RULE_RMA_EPOCH_STILL_OPEN, .opened = held->opened_at,
                               .opener = "MPI_Win_lock");

    win->epoch = EPOCH_LOCK;
    win->opened_at = call_site();
    if (rank == MPI_PROC_NULL)
        win->null_locks++;
    else
        epoch_acquire(win, rank, lock_type, assertion);
    return MPI_SUCCESS;
}

int impl_win_unlock(int rank, struct win *win)
{
    int error = check_peer(rank, win->comm->size, "rank");
    if (error)
        return error;
    struct target *target = epoch_find_target(win, rank);
    if (win->epoch != EPOCH_LOCK || (rank == MPI_PROC_NULL ? win->null_locks == 0 : !target))
        return epoch_missing("MPI_Win_lock");
    if (target) {
        error = pending_finish(win, target);
        win_tell(win, STEP_UNLOCK, rank);
        epoch_remove_target(win, target);
    } else {
        win->null_locks--;
    }
    if (!win->targets && win->null_locks == 0)
        epoch_close(win);
    return error;
}

int impl_win_lock_all(int assertion, struct win *win)
{
    int own = win->comm->rank;
    int error = epoch_check_assertion(assertion, MPI_MODE_NOCHECK);
    if (error || (error = epoch_check_no_access(win)) || (error = check_lockable(win, own)))
        return error;
    win->epoch = EPOCH_LOCK_ALL;
    win->opened_at = call_site();
    win->assertion = assertion;
    if (epoch_acquire_early(win))
        return MPI_SUCCESS;
    /* The locks on memory that the caller can load and store are held on return. */
    bool reaches_all = win->flavor == MPI_WIN_FLAVOR_SHARED && !(assertion & MPI_MODE_NOCHECK);
    for (int rank = reaches_all ? 0 : own; rank < (reaches_all ? win->comm->size : own + 1); rank++)
        epoch_acquire(win, rank, MPI_LOCK_SHARED, assertion);
    return MPI_SUCCESS;
}

int impl_win_unlock_all(struct win *win)
{
    if (win->epoch != EPOCH_LOCK_ALL)
        return epoch_missing("MPI_Win_lock_all");
    int error = pending_finish(win, NULL);
    for (const struct target *target = win->targets; target; target = target->hh.next)
        win_tell(win, STEP_UNLOCK, target->rank);
    epoch_close(win);
    return error;
}

/* Gives the simulator a turn to apply updates, so that a loop which polls its window can end. */
static void look_for_updates(struct win *win)
{
    struct entry entry = win_entry(win, STEP_SYNC);
    if (!poll_is_futile(&entry))
        request_perform(&entry);
}

static bool is_passive(const struct win *win)
{
    return win->epoch == EPOCH_LOCK || win->epoch == EPOCH_LOCK_ALL;
}

enum completion_side { AT_ORIGIN, AT_TARGET };

/* A thread that finds its work done by another must still be heard to know of that. */
static bool takes_over_flushing(void)
{
    static THREAD_LOCAL char own;
    static const char *latest;
    bool was_other = latest && latest != &own;
    latest = &own;
    return was_other;
}

static int flush(struct win *win, int rank, enum completion_side reach)
{
    if (!is_passive(win))
        return epoch_missing("MPI_Win_lock or MPI_Win_lock_all");
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    struct target *target = rank == EVERY_TARGET ? NULL : epoch_find_target(win, rank);
    if (rank != EVERY_TARGET && !target && win->epoch == EPOCH_LOCK)
        return call_fault_with(RULE_RMA_TARGET_NOT_IN_EPOCH, .opened = win->opened_at,
                               .target = DECIMAL(rank), .opener = "MPI_Win_lock");
    bool follows_other = takes_over_flushing();
    bool *unflushed = target ? &target->unflushed : &win->unflushed;
    /* Another thread's flush may have begun, and still be waiting for this one's transfers. */
    bool under_way = target ? target->pending != NULL : win->pending != NULL;
    if ((rank != EVERY_TARGET && !target) || !(*unflushed || under_way)) {
        if (follows_other)
            win_tell(win, STEP_FLUSH, rank);
        look_for_updates(win);
        return MPI_SUCCESS;
    }
    *unflushed = reach == AT_ORIGIN;
    int error = pending_finish(win, target);
    if (reach == AT_TARGET || !__libc_single_threaded)
        win_tell(win, reach == AT_TARGET ? STEP_FLUSH : STEP_FETCHED, rank);
    return error;
}

static int flush_one(struct win *win, int rank, enum completion_side reach)
{
    int error = check_peer(rank, win->comm->size, "rank");
    return error ? error : flush(win, rank, reach);
}

int impl_win_flush(int rank, struct win *win)
{
    return flush_one(win, rank, AT_TARGET);
}

int impl_win_flush_local(int rank, struct win *win)
{
    return flush_one(win, rank, AT_ORIGIN);
}

int impl_win_flush_all(struct win *win)
{
    return flush(win, EVERY_TARGET, AT_TARGET);
}

int impl_win_flush_local_all(struct win *win)
{
    return flush(win, EVERY_TARGET, AT_ORIGIN);
}

int impl_win_sync(struct win *win)
{
    if (!is_passive(win))
        call_fault(RULE_RMA_SYNC_OUTSIDE_EPOCH);
    look_for_updates(win);
    win->stored_at = 0;
    return MPI_SUCCESS;
}
