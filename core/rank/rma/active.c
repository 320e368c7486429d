/* active.c: fences, and post, start, complete and wait (12.5.1, 12.5.2). */
#include "core/rank/collective/internal.h"
#include "core/rank/rma/epoch.h"
#include "core/rank/rma/exposure.h"
#include "core/rank/rma/pending.h"
#include "impl.h"

enum {
    FENCE_ASSERTIONS = MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED,
    POST_ASSERTIONS = MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOCHECK,
};

static void check_own_memory(struct win *win, int assertion)
{
    exposure_check_alive(win);
    if (assertion & MPI_MODE_NOSTORE && win->stored_at)
        call_fault_with(RULE_RMA_STORE_BEFORE_NOSTORE, .store = win->stored_at);
    win->stored_at = 0;
}

int impl_win_fence(int assertion, struct win *win)
{
    int error = epoch_check_assertion(assertion, FENCE_ASSERTIONS);
    if (error || (win->epoch != EPOCH_FENCE && (error = epoch_check_no_access(win))) ||
        (error = epoch_check_no_exposure(win)))
        return error;
    if (assertion & MPI_MODE_NOPRECEDE && win->epoch == EPOCH_FENCE)
        call_fault_with(RULE_RMA_TRANSFER_BEFORE_NOPRECEDE, .transfer = win->first_transfer_at);
    if (win->lock_after_fence && !(assertion & MPI_MODE_NOPRECEDE) && !win->nested.lock) {
        win->nested.fence = win->fenced_at;
        win->nested.lock = win->lock_after_fence;
    }
    check_own_memory(win, assertion);

    error = pending_finish(win, NULL);
    epoch_close(win);
    win->lock_after_fence = 0;
    win->fenced_at = assertion & MPI_MODE_NOSUCCEED ? 0 : call_site();
    struct entry entry = win_entry(win, STEP_FENCE);
    entry.window.assertion = assertion;
    link_write(&entry);
    int meeting_error = collective_meet(win->comm, MEETING_MUST_WAIT, NULL, BLOCKING);
    return error ? error : meeting_error;
}

/* Makes the entry of a post or start, with the group's ranks in the window. */
static int describe_epoch(const struct win *win, const struct group *group, int assertion,
                          struct entry *entry)
{
    int outsider = group_first_rank(group, win->comm->group, false);
    if (outsider != MPI_UNDEFINED)
        return call_fault(RULE_RMA_GROUP_NOT_IN_WINDOW, .rank = DECIMAL(outsider));
    entry->window.assertion = assertion;
    int32_t *ranks = link_payload(&entry->payload, group->size * sizeof *ranks);
    for (int i = 0; i < group->size; i++)
        ranks[i] = group_rank_of(win->comm->group, group_process(group, i));
    return MPI_SUCCESS;
}

int impl_win_start(struct group *group, int assertion, struct win *win)
{
    struct entry entry = win_entry(win, STEP_START);
    int error = epoch_check_assertion(assertion, MPI_MODE_NOCHECK);
    if (error || (error = epoch_check_no_access(win)) ||
        (error = describe_epoch(win, group, assertion, &entry)))
        return error;
    win->epoch = EPOCH_START;
    win->opened_at = call_site();
    const int32_t *ranks = payload_data(link_heap(), &entry.payload);
    for (int i = 0; i < group->size; i++)
        epoch_add_target(win, ranks[i]);
    return request_perform(&entry).error;
}

int impl_win_complete(struct win *win)
{
    if (win->epoch != EPOCH_START)
        return epoch_missing("MPI_Win_start");
    int error = pending_finish(win, NULL);
    win_tell(win, STEP_COMPLETE, EVERY_TARGET);
    epoch_close(win);
    return error;
}

struct post_request {
    struct request request;
    struct entry *entry; /* until it has started */
};

static int start_post(struct request *request)
{
    request_submit(request, ((struct post_request *)request)->entry);
    return MPI_SUCCESS;
}

static const struct request_class post_class = {.size = sizeof(struct post_request),
                                                .start = start_post};

int impl_win_post(struct group *group, int assertion, struct win *win)
{
    struct entry entry = win_entry(win, STEP_POST);
    int error = epoch_check_assertion(assertion, POST_ASSERTIONS);
    if (error || (error = epoch_check_no_exposure(win)) ||
        (win->epoch == EPOCH_FENCE && (error = epoch_check_no_access(win))) ||
        (error = describe_epoch(win, group, assertion, &entry)))
        return error;
    check_own_memory(win, assertion);
    struct post_request *post = request_new(&post_class, &win->object);
    post->entry = &entry;
    win->posted = &post->request;
    return request_start(win->posted);
}

static void end_exposure(struct win *win)
{
    object_release(&win->posted->object);
    win->posted = NULL;
    win->stored_at = 0;
}

int impl_win_wait(struct win *win)
{
    if (!win->posted)
        return epoch_missing("MPI_Win_post");
    int error = request_wait(win->posted, MPI_STATUS_IGNORE);
    end_exposure(win);
    return error;
}

int impl_win_test(struct win *win, int *flag)
{
    if (!win->posted)
        return epoch_missing("MPI_Win_post");
    *flag = request_test(win->posted);
    if (*flag)
        end_exposure(win);
    return MPI_SUCCESS;
}
