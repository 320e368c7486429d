#include "checker/explore/tree/work_queue.h"

#include "checker/explore/tree/worker.h"

#include <poll.h>

enum {
    ALONE_US = 15000, /* before workers are started */
    BRIEF_RUNS = 10,  /* in that time: they do little else than switch between processes */
    SLICE_US = 40000,
    WAIT_MS = 100,
    /* Results that wait for an earlier one take memory, and are wasted if that ends the search. */
    ITEMS_AHEAD_PER_WORKER = 64,
};

/* A task that waits or is being worked on, or its result. */
struct queue_item {
    struct task *task;
    bool assigned;
    struct slice *slice;
};

struct worker_slot {
    struct helper worker;
    GList *item; /* NULL while it is idle */
};

struct work_queue {
    struct walk *walk;
    const struct task_options *task_options;
    GQueue items;
    int jobs;
    gint64 alone_until;
    uint64_t runs_alone;
    GArray *posts;
};

struct work_queue *work_queue_new(struct walk *walk, const struct task_options *task_options,
                                  int jobs)
{
    struct work_queue *work_queue = g_new(struct work_queue, 1);
    *work_queue =
        (struct work_queue){.walk = walk,
                            .task_options = task_options,
                            .jobs = jobs,
                            .alone_until = g_get_monotonic_time() + ALONE_US,
                            .posts = g_array_new(false, false, sizeof(struct worker_slot))};
    return work_queue;
}

static struct worker_slot *post_at(const struct work_queue *work_queue, guint index)
{
    return &g_array_index(work_queue->posts, struct worker_slot, index);
}

static void dismiss(struct work_queue *work_queue, guint index)
{
    struct worker_slot *post = post_at(work_queue, index);
    helper_stop(&post->worker, SIGTERM);
    if (post->item)
        ((struct queue_item *)post->item->data)->assigned = false;
    g_array_remove_index(work_queue->posts, index);
}

void work_queue_dismiss_workers(struct work_queue *work_queue)
{
    work_queue->jobs = 1;
    while (work_queue->posts->len > 0)
        dismiss(work_queue, work_queue->posts->len - 1);
}

static void item_free(void *pointer)
{
    struct queue_item *item = pointer;
    task_free(item->task);
    slice_free(item->slice);
    g_free(item);
}

void work_queue_free(struct work_queue *work_queue)
{
    work_queue_dismiss_workers(work_queue);
    g_array_unref(work_queue->posts);
    g_queue_clear_full(&work_queue->items, item_free);
    g_free(work_queue);
}

static void insert_after(struct work_queue *work_queue, GList *link, struct task *task)
{
    struct queue_item *item = g_new0(struct queue_item, 1);
    item->task = task;
    g_queue_insert_after(&work_queue->items, link, item);
}

void work_queue_add(struct work_queue *work_queue, struct task *task)
{
    insert_after(work_queue, work_queue->items.tail, task);
}

bool work_queue_is_done(const struct work_queue *work_queue)
{
    return work_queue->items.length == 0;
}

static void complete(struct work_queue *work_queue, GList *link, struct slice *slice)
{
    struct queue_item *item = link->data;
    g_clear_pointer(&item->task, task_free);
    item->slice = slice;
    while (slice->rest->len > 0)
        insert_after(work_queue, link, g_ptr_array_steal_index(slice->rest, slice->rest->len - 1));

    /* Plain results are only counts, so one can stand for a row of them. */
    struct queue_item *before = link->prev ? link->prev->data : NULL;
    if (before && before->slice && !before->slice->notable && !before->slice->is_lost) {
        GArray *later = slice->marks;
        slice->runs += before->slice->runs;
        slice->marks = g_array_append_vals(before->slice->marks, later->data, later->len);
        before->slice->marks = later;
        item_free(before);
        g_queue_delete_link(&work_queue->items, link->prev);
    }
}

/* A switch is quickest on one processor, but ranks that compute should have any that is idle. */
static void hire(struct work_queue *work_queue)
{
    bool seats =
        work_queue->runs_alone >= BRIEF_RUNS && (guint)work_queue->jobs >= g_get_num_processors();
    for (; work_queue->jobs > 0; work_queue->jobs--) {
        struct worker_slot post = {0};
        if (worker_start(&post.worker, work_queue->walk, work_queue->task_options,
                         seats ? work_queue->jobs : WORKER_UNSEATED))
            g_array_append_val(work_queue->posts, post);
    }
}

static bool is_waiting(const GList *link)
{
    const struct queue_item *item = link->data;
    return item->task && !item->assigned;
}

static void assign(struct work_queue *work_queue)
{
    GList *link = work_queue->items.head;
    guint ahead = ITEMS_AHEAD_PER_WORKER * work_queue->posts->len;
    for (guint i = 0; i < work_queue->posts->len; i++) {
        struct worker_slot *post = post_at(work_queue, i);
        for (; link && !is_waiting(link); link = ahead-- > 0 ? link->next : NULL)
            continue;
        if (post->item || !link)
            continue;
        struct queue_item *item = link->data;
        /* Something must be left for the others. */
        struct task *later =
            link->next && is_waiting(link->next) && item->task->kind == TASK_DESCENDANTS
                ? NULL
                : task_split(item->task);
        if (later)
            insert_after(work_queue, link, later);
        item->assigned = true;
        post->item = link;
        worker_assign(&post->worker, item->task, work_queue->task_options, SLICE_US);
    }
}

/* The task of a worker that has died goes to another, or is done here. */
static void collect(struct work_queue *work_queue)
{
    g_autofree struct pollfd *sockets = g_new(struct pollfd, work_queue->posts->len);
    for (guint i = 0; i < work_queue->posts->len; i++)
        sockets[i] = (struct pollfd){post_at(work_queue, i)->worker.socket, POLLIN, 0};
    if (poll(sockets, work_queue->posts->len, WAIT_MS) <= 0)
        return;
    for (guint i = work_queue->posts->len; i-- > 0;) {
        struct worker_slot *post = post_at(work_queue, i);
        struct slice *slice = sockets[i].revents ? worker_collect(&post->worker) : NULL;
        if (slice)
            complete(work_queue, g_steal_pointer(&post->item), slice);
        else if (sockets[i].revents)
            dismiss(work_queue, i);
    }
}

struct slice *work_queue_work(struct work_queue *work_queue)
{
    const struct queue_item *first = work_queue->items.head->data;
    if (work_queue->jobs > 1 && g_get_monotonic_time() >= work_queue->alone_until &&
        !reduction_merges(work_queue->walk))
        hire(work_queue);
    if (first->task && work_queue->posts->len == 0) {
        struct slice *own = task_work(first->task, work_queue->walk, work_queue->task_options,
                                      work_queue->jobs > 1 ? ALONE_US : SLICE_US);
        work_queue->runs_alone += own->runs;
        complete(work_queue, work_queue->items.head, own);
    } else if (first->task) {
        assign(work_queue);
        collect(work_queue);
    }

    struct queue_item *next = work_queue->items.head->data;
    struct slice *slice = g_steal_pointer(&next->slice);
    if (slice)
        item_free(g_queue_pop_head(&work_queue->items));
    return slice;
}

double work_queue_estimate(const struct work_queue *work_queue)
{
    double runs = 0;
    for (const GList *link = work_queue->items.head; link; link = link->next) {
        const struct queue_item *item = link->data;
        runs += item->task ? item->task->estimate : (double)item->slice->runs;
    }
    return runs;
}
