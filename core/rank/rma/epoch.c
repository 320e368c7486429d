#include "core/rank/rma/epoch.h"

#include "core/rank/call/memory.h"
#include "core/rank/rma/pending.h"

static const char *const OPENERS[] = {[EPOCH_FENCE] = "MPI_Win_fence",
                                      [EPOCH_START] = "MPI_Win_start",
                                      [EPOCH_LOCK] = "MPI_Win_lock",
                                      [EPOCH_LOCK_ALL] = "MPI_Win_lock_all"};

int epoch_check_assertion(int assertion, int allowed)
{
    if (assertion & ~allowed)
        return call_fault(RULE_RMA_INVALID_ASSERT, .assertion = DECIMAL(assertion));
    return MPI_SUCCESS;
}

site_id epoch_opened_at(const struct win *win)
{
    if (win->epoch == EPOCH_NONE)
        return win->posted ? win->posted->started_at : 0;
    return win->epoch == EPOCH_LOCK && win->targets ? win->targets->opened_at : win->opened_at;
}

int epoch_check_no_access(const struct win *win)
{
    if (win->epoch == EPOCH_NONE)
        return MPI_SUCCESS;
    return call_fault_at(RULE_RMA_EPOCH_STILL_OPEN,
                         AT(.opened = epoch_opened_at(win), .transfer = win->first_transfer_at),
                         .opener = OPENERS[win->epoch]);
}

int epoch_check_no_exposure(const struct win *win)
{
    if (!win->posted)
        return MPI_SUCCESS;
    return call_fault_with(RULE_RMA_EPOCH_STILL_OPEN, .opened = win->posted->started_at,
                           .opener = "MPI_Win_post");
}

int epoch_missing(const char *opener)
{
    return call_fault(RULE_RMA_EPOCH_NOT_OPEN, .opener = opener);
}

struct target *epoch_find_target(const struct win *win, int rank)
{
    struct target *target;
    HASH_FIND_INT(win->targets, &rank, target);
    return target;
}

struct target *epoch_add_target(struct win *win, int rank)
{
    struct target *target = memory_new(1, sizeof *target);
    target->rank = rank;
    target->opened_at = call_site();
    HASH_ADD_INT(win->targets, rank, target);
    return target;
}

void epoch_remove_target(struct win *win, struct target *target)
{
    pending_disown(target);
    HASH_DEL(win->targets, target);
    free(target);
}

void epoch_close(struct win *win)
{
    while (win->targets)
        epoch_remove_target(win, win->targets);
    win->epoch = EPOCH_NONE;
    win->first_transfer_at = 0;
    win->stored_at = 0;
}

static struct entry lock_entry(struct win *win, int rank, int lock_type, int assertion)
{
    struct entry entry = win_entry(win, STEP_LOCK);
    entry.window.target = rank;
    entry.window.assertion = assertion;
    entry.window.flags = lock_type == MPI_LOCK_EXCLUSIVE ? STEP_EXCLUSIVE : 0;
    if (win->epoch == EPOCH_LOCK_ALL) {
        entry.site = win->opened_at;
        entry.window.flags = assertion & MPI_MODE_NOCHECK ? 0 : STEP_LOCKS_ALL;
    }
    return entry;
}

void epoch_acquire(struct win *win, int rank, int lock_type, int assertion)
{
    struct target *target = epoch_add_target(win, rank);
    struct entry entry = lock_entry(win, rank, lock_type, assertion);
    target->acquiring = true;
    request_perform(&entry);
    target->acquiring = false;
}

/* The locks are asked for side by side, so that they can be granted in any order. */
bool epoch_acquire_early(struct win *win)
{
    static const struct request_class lock_class = {.size = sizeof(struct request)};
    struct entry question = win_entry(win, STEP_ASK_EARLY);
    if (!link_settings()->locks_steered || win->assertion & MPI_MODE_NOCHECK ||
        link_ask(&question)->count == 0)
        return false;
    int size = win->comm->size;
    struct request **locks = memory_new(size, sizeof *locks);
    for (int rank = 0; rank < size; rank++) {
        epoch_add_target(win, rank);
        struct entry entry = lock_entry(win, rank, MPI_LOCK_SHARED, win->assertion);
        locks[rank] = request_new(&lock_class, NULL);
        request_submit(locks[rank], &entry);
    }
    while (requests_ask(locks, size, WAIT_ALL, false))
        continue;
    for (int rank = 0; rank < size; rank++)
        object_release(&locks[rank]->object);
    free((void *)locks);
    return true;
}

/* By default MPI_Win_lock_all takes each lock when it is first needed, as the standard allows
 * (12.5.3). */
static struct target *target_in_epoch(struct win *win, int rank)
{
    if (win->epoch == EPOCH_LOCK_ALL && !epoch_find_target(win, rank))
        epoch_acquire(win, rank, MPI_LOCK_SHARED, win->assertion);
    struct target *target;
    while ((target = epoch_find_target(win, rank)) && target->acquiring)
        request_yield();
    return target;
}

int epoch_admit(struct win *win, int rank, bool has_request, struct target **target)
{
    bool passive = win->epoch == EPOCH_LOCK || win->epoch == EPOCH_LOCK_ALL;
    *target = NULL;
    if (has_request && !passive)
        return epoch_missing("MPI_Win_lock or MPI_Win_lock_all");
    if (win->epoch == EPOCH_NONE && (!win->fenced_at || win->lock_after_fence))
        return call_fault(RULE_RMA_OUTSIDE_EPOCH);
    if (win->epoch == EPOCH_NONE) {
        win->epoch = EPOCH_FENCE;
        win->opened_at = win->fenced_at;
    }
    if (win->epoch != EPOCH_FENCE && rank != MPI_PROC_NULL) {
        *target = target_in_epoch(win, rank);
        if (!*target)
            return call_fault_with(RULE_RMA_TARGET_NOT_IN_EPOCH, .opened = win->opened_at,
                                   .target = DECIMAL(rank), .opener = OPENERS[win->epoch]);
    }
    if (!win->first_transfer_at)
        win->first_transfer_at = call_site();
    if (passive && win->fenced_at && !win->lock_after_fence)
        win->lock_after_fence = win->opened_at;
    return MPI_SUCCESS;
}
