#include "checker/explore/agenda.h"

#include "checker/explore/worker.h"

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
struct item {
    struct task *task;
    bool assigned;
    struct slice *slice;
};

struct post {
    struct worker worker;
    GList *item; /* NULL while it is idle */
};

struct agenda {
    struct walk *walk;
    const struct terms *terms;
    GQueue items;
    int jobs;
    gint64 alone_until;
    uint64_t runs_alone;
    GArray *posts;
};

struct agenda *agenda_new(struct walk *walk, const struct terms *terms, int jobs)
{
    struct agenda *agenda = g_new(struct agenda, 1);
    *agenda = (struct agenda){.walk = walk,
                              .terms = terms,
                              .jobs = jobs,
                              .alone_until = g_get_monotonic_time() + ALONE_US,
                              .posts = g_array_new(false, false, sizeof(struct post))};
    return agenda;
}

static struct post *post_at(const struct agenda *agenda, guint index)
{
    return &g_array_index(agenda->posts, struct post, index);
}

static void dismiss(struct agenda *agenda, guint index)
{
    struct post *post = post_at(agenda, index);
    worker_stop(&post->worker);
    if (post->item)
        ((struct item *)post->item->data)->assigned = false;
    g_array_remove_index(agenda->posts, index);
}

void agenda_dismiss_workers(struct agenda *agenda)
{
    agenda->jobs = 1;
    while (agenda->posts->len > 0)
        dismiss(agenda, agenda->posts->len - 1);
}

static void item_free(void *pointer)
{
    struct item *item = pointer;
    task_free(item->task);
    slice_free(item->slice);
    g_free(item);
}

void agenda_free(struct agenda *agenda)
{
    agenda_dismiss_workers(agenda);
    g_array_unref(agenda->posts);
    g_queue_clear_full(&agenda->items, item_free);
    g_free(agenda);
}

static void insert_after(struct agenda *agenda, GList *link, struct task *task)
{
    struct item *item = g_new0(struct item, 1);
    item->task = task;
    g_queue_insert_after(&agenda->items, link, item);
}

void agenda_add(struct agenda *agenda, struct task *task)
{
    insert_after(agenda, agenda->items.tail, task);
}

bool agenda_is_done(const struct agenda *agenda)
{
    return agenda->items.length == 0;
}

static void complete(struct agenda *agenda, GList *link, struct slice *slice)
{
    struct item *item = link->data;
    g_clear_pointer(&item->task, task_free);
    item->slice = slice;
    while (slice->rest->len > 0)
        insert_after(agenda, link, g_ptr_array_steal_index(slice->rest, slice->rest->len - 1));

    /* Plain results are only counts, so one can stand for a row of them. */
    struct item *before = link->prev ? link->prev->data : NULL;
    if (before && before->slice && !before->slice->notable && !before->slice->is_lost) {
        slice->runs += before->slice->runs;
        item_free(before);
        g_queue_delete_link(&agenda->items, link->prev);
    }
}

/* A switch is quickest on one processor, but ranks that compute should have any that is idle. */
static void hire(struct agenda *agenda)
{
    bool seats = agenda->runs_alone >= BRIEF_RUNS && (guint)agenda->jobs >= g_get_num_processors();
    for (; agenda->jobs > 0; agenda->jobs--) {
        struct post post = {0};
        if (worker_start(&post.worker, agenda->walk, agenda->terms,
                         seats ? agenda->jobs : WORKER_UNSEATED))
            g_array_append_val(agenda->posts, post);
    }
}

static bool is_waiting(const GList *link)
{
    const struct item *item = link->data;
    return item->task && !item->assigned;
}

static void assign(struct agenda *agenda)
{
    GList *link = agenda->items.head;
    guint ahead = ITEMS_AHEAD_PER_WORKER * agenda->posts->len;
    for (guint i = 0; i < agenda->posts->len; i++) {
        struct post *post = post_at(agenda, i);
        for (; link && !is_waiting(link); link = ahead-- > 0 ? link->next : NULL)
            continue;
        if (post->item || !link)
            continue;
        struct item *item = link->data;
        /* Something must be left for the others. */
        struct task *later =
            link->next && is_waiting(link->next) && item->task->kind == TASK_DESCENDANTS
                ? NULL
                : task_split(item->task);
        if (later)
            insert_after(agenda, link, later);
        item->assigned = true;
        post->item = link;
        worker_assign(&post->worker, item->task, agenda->terms, SLICE_US);
    }
}

/* The task of a worker that has died goes to another, or is done here. */
static void collect(struct agenda *agenda)
{
    g_autofree struct pollfd *sockets = g_new(struct pollfd, agenda->posts->len);
    for (guint i = 0; i < agenda->posts->len; i++)
        sockets[i] = (struct pollfd){post_at(agenda, i)->worker.socket, POLLIN, 0};
    if (poll(sockets, agenda->posts->len, WAIT_MS) <= 0)
        return;
    for (guint i = agenda->posts->len; i-- > 0;) {
        struct post *post = post_at(agenda, i);
        struct slice *slice = sockets[i].revents ? worker_collect(&post->worker) : NULL;
        if (slice)
            complete(agenda, g_steal_pointer(&post->item), slice);
        else if (sockets[i].revents)
            dismiss(agenda, i);
    }
}

struct slice *agenda_work(struct agenda *agenda)
{
    const struct item *first = agenda->items.head->data;
    if (agenda->jobs > 1 && g_get_monotonic_time() >= agenda->alone_until)
        hire(agenda);
    if (first->task && agenda->posts->len == 0) {
        struct slice *own = task_work(first->task, agenda->walk, agenda->terms,
                                      agenda->jobs > 1 ? ALONE_US : SLICE_US);
        agenda->runs_alone += own->runs;
        complete(agenda, agenda->items.head, own);
    } else if (first->task) {
        assign(agenda);
        collect(agenda);
    }

    struct item *next = agenda->items.head->data;
    struct slice *slice = g_steal_pointer(&next->slice);
    if (slice)
        item_free(g_queue_pop_head(&agenda->items));
    return slice;
}

double agenda_estimate(const struct agenda *agenda)
{
    double runs = 0;
    for (const GList *link = agenda->items.head; link; link = link->next) {
        const struct item *item = link->data;
        runs += item->task ? item->task->estimate : (double)item->slice->runs;
    }
    return runs;
}
