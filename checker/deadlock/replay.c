#include "checker/deadlock/mailbox.h"

#include <utlist.h>

enum { FIRST_SCANS = 1 << 27 };

void replay_init(struct replay *replay)
{
    *replay = (struct replay){
        .threads = g_ptr_array_new_with_free_func(g_free),
        .first_threads = g_ptr_array_new(),
        .mailboxes = g_hash_table_new_full(NULL, NULL, NULL, replay_mailbox_free),
        .collectives = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .signals = g_hash_table_new(NULL, NULL),
        .holders = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .unblocked = g_ptr_array_new(),
        .scans_left = FIRST_SCANS,
    };
}

static void free_lists(struct replay_operation *operation)
{
    if (operation->kind == OPERATION_COLLECTIVE)
        g_clear_pointer(&operation->sources, g_array_unref);
    g_clear_pointer(&operation->causes, g_ptr_array_unref);
}

void replay_clear(struct replay *replay)
{
    while (replay->last_made) {
        struct replay_operation *operation = replay->last_made;
        replay->last_made = operation->made_before;
        free_lists(operation);
        g_clear_pointer(&operation->await.rivals, g_ptr_array_unref);
        g_slist_free(operation->dependents);
        g_free(operation);
    }
    g_ptr_array_unref(replay->threads);
    g_ptr_array_unref(replay->first_threads);
    g_ptr_array_unref(replay->unblocked);
    g_hash_table_unref(replay->mailboxes);
    g_hash_table_unref(replay->collectives);
    g_hash_table_unref(replay->signals);
    g_hash_table_unref(replay->holders);
}

struct replay_thread *replay_thread_of(struct replay *replay, const struct thread *thread)
{
    int process = thread->process->id;
    if ((guint)process >= replay->first_threads->len)
        g_ptr_array_set_size(replay->first_threads, process + 1);
    struct replay_thread **known = (struct replay_thread **)&replay->first_threads->pdata[process];
    while (*known && (*known)->real != thread)
        known = &(*known)->sibling;
    if (!*known) {
        *known = g_new(struct replay_thread, 1);
        **known = (struct replay_thread){thread, (int)replay->threads->len};
        g_ptr_array_add(replay->threads, *known);
        replay->inexact |= known != (void *)&replay->first_threads->pdata[process];
    }
    return *known;
}

void replay_drop(struct replay *replay, struct replay_operation *operation)
{
    if (--operation->holds > 0)
        return;
    free_lists(operation);
    if (operation->communicator)
        observer_hold(operation->communicator, -1);
    LL_PREPEND(replay->spares, operation);
}

static void drop_all(struct replay *replay, GPtrArray **operations)
{
    for (guint i = 0; *operations && i < (*operations)->len; i++)
        replay_drop(replay, (*operations)->pdata[i]);
    g_clear_pointer(operations, g_ptr_array_unref);
}

static GQueue *holders_of(struct replay *replay, const struct replay_operation *lock)
{
    GQueue *holders = g_hash_table_lookup(replay->holders, GSIZE_TO_POINTER(lock->lock));
    if (!holders) {
        holders = g_new0(GQueue, 1);
        g_hash_table_insert(replay->holders, GSIZE_TO_POINTER(lock->lock), holders);
    }
    return holders;
}

static void release(struct replay *replay, struct replay_operation *lock)
{
    GQueue *holders = holders_of(replay, lock);
    if (lock->link.data)
        g_queue_unlink(holders, &lock->link);
    if (holders->length == 0)
        g_hash_table_remove(replay->holders, GSIZE_TO_POINTER(lock->lock));
    lock->lock = 0;
    replay_drop(replay, lock);
}

static void complete_other(struct replay *replay, struct replay_operation *operation)
{
    if (operation->lock) {
        operation->link.data = operation;
        g_queue_push_tail_link(holders_of(replay, operation), &operation->link);
    }
    if (operation->releases)
        release(replay, operation->releases);
    if (operation->signal && replay_signal(replay, operation->signal) == operation)
        g_hash_table_remove(replay->signals, GSIZE_TO_POINTER(operation->signal));
    for (const GSList *link = operation->dependents; link; link = link->next)
        g_ptr_array_add(replay->unblocked, link->data);
    g_clear_slist(&operation->dependents, NULL);
}

void replay_complete(struct replay *replay, struct replay_operation *operation)
{
    if (operation->complete)
        return;
    operation->complete = true;
    drop_all(replay, &operation->causes);
    if (operation->kind == OPERATION_OTHER)
        complete_other(replay, operation);
    struct replay_thread *waiter = g_steal_pointer(&operation->waiter);
    if (waiter) {
        waiter->ready.data = waiter;
        g_queue_push_tail_link(&replay->ready, &waiter->ready);
    }
}

void replay_settle(struct replay *replay, struct replay_operation *operation)
{
    if (--operation->missing == 0 && operation->posted && !operation->open)
        replay_complete(replay, operation);
}

static bool is_posted(const struct replay_operation *operation)
{
    return operation && operation->posted;
}

int replay_first_missing(struct replay_collective *collective, int first, int end)
{
    while (is_posted(collective->members[collective->first_missing]))
        collective->first_missing++;
    for (int member = MAX(first, collective->first_missing); member < end; member++)
        if (!is_posted(collective->members[member]))
            return member;
    return -1;
}

static void post_collective(struct replay *replay, struct replay_collective *collective)
{
    if (++collective->posted < collective->communicator->size)
        return;
    for (int member = 0; member < collective->posted; member++) {
        collective->members[member]->open = false;
        replay_complete(replay, collective->members[member]);
        replay_drop(replay, collective->members[member]);
    }
    g_hash_table_remove(replay->collectives, collective);
}

static void post(struct replay *replay, struct replay_operation *operation)
{
    operation->posted = true;
    if (operation->open && operation->kind == OPERATION_COLLECTIVE)
        post_collective(replay, operation->collective);
    else if (operation->open)
        replay_post_message(replay, operation);
    else if (operation->missing == 0)
        replay_complete(replay, operation);
}

static void run_thread(struct replay *replay, struct replay_thread *thread)
{
    struct replay_step *step;
    while ((step = thread->head)) {
        if (step->awaits && !step->operation->complete) {
            step->operation->waiter = thread;
            return;
        }
        thread->head = step->next;
        thread->backlog--;
        replay->backlog--;
        if (!step->awaits)
            post(replay, step->operation);
        drop_all(replay, &step->rivals);
        replay_drop(replay, step->operation);
    }
}

void replay_advance(struct replay *replay)
{
    GPtrArray *unblocked = replay->unblocked;
    while (replay->ready.head || unblocked->len > 0) {
        if (unblocked->len == 0) {
            run_thread(replay, g_queue_pop_head_link(&replay->ready)->data);
            continue;
        }
        struct replay_operation *operation = g_ptr_array_steal_index(unblocked, unblocked->len - 1);
        replay_settle(replay, operation);
        replay_drop(replay, operation);
    }
}

static void queue(struct replay *replay, struct replay_thread *thread, struct replay_step *step)
{
    step->operation->holds++;
    thread->backlog++;
    replay->backlog++;
    *(thread->head ? &thread->tail->next : &thread->head) = step;
    thread->tail = step;
    if (thread->head == step)
        run_thread(replay, thread);
}

void replay_await(struct replay *replay, struct replay_thread *thread,
                  struct replay_operation *operation)
{
    operation->await.operation = operation;
    operation->await.awaits = true;
    queue(replay, thread, &operation->await);
}

static void copy_collective(struct replay *replay, struct replay_operation *operation,
                            const struct operation *real)
{
    struct collective_view view = collective_view(real);
    struct replay_collective *collective = g_hash_table_lookup(replay->collectives, &view.serial);
    if (!collective) {
        collective = g_malloc0(sizeof *collective + (size_t)view.size * sizeof(void *));
        collective->serial = view.serial;
        collective->communicator = real->communicator;
        g_hash_table_add(replay->collectives, collective);
    }
    if (view.root != ROOT_UNKNOWN)
        collective->root = view.root;
    collective->members[view.member] = operation;
    collective->entered++;
    operation->collective = collective;
    operation->member = view.member;
    operation->need = view.need;
    if (view.need != NEED_LISTED)
        return;
    operation->sources = g_array_sized_new(false, false, sizeof(int), (guint)view.source_count);
    for (int i = 0; i < view.source_count; i++)
        g_array_append_val(operation->sources, view.sources[i].peer);
}

static struct replay_operation *new_operation(struct replay *replay, const struct thread *thread,
                                              enum operation_kind kind)
{
    struct replay_operation *operation = replay->spares;
    struct replay_operation *made_before = operation ? operation->made_before : replay->last_made;
    if (operation) {
        replay->spares = operation->next;
    } else {
        operation = replay->last_made = g_new(struct replay_operation, 1);
        replay->operation_count++;
    }
    memset(operation, 0, sizeof *operation);
    operation->made_before = made_before;
    operation->kind = kind;
    operation->thread = replay_thread_of(replay, thread);
    operation->start.operation = operation;
    return operation;
}

struct replay_operation *replay_start(struct replay *replay, const struct operation *real,
                                      const struct claim *lock)
{
    struct replay_operation *operation = new_operation(replay, real->thread, real->class->kind);
    operation->site = real->site;
    operation->name = real->name;
    operation->count = real->count;
    operation->open = operation->kind != OPERATION_OTHER;
    operation->holds = 1 + operation->open;
    operation->missing = !operation->open;
    if (operation->open) {
        operation->communicator = real->communicator;
        observer_hold(operation->communicator, 1);
    }
    if (operation->kind == OPERATION_COLLECTIVE) {
        copy_collective(replay, operation, real);
    } else if (operation->open) {
        replay_copy_message(replay, operation, real);
    } else if (lock) {
        operation->lock = lock->resource->serial;
        operation->shared = lock->shared;
    }
    queue(replay, operation->thread, &operation->start);
    return operation;
}

struct replay_operation *replay_signal(const struct replay *replay, uint64_t signal)
{
    return g_hash_table_lookup(replay->signals, GSIZE_TO_POINTER(signal));
}

void replay_depend(struct replay_operation *operation, struct replay_operation *signal)
{
    if (operation->complete)
        return;
    if (!operation->causes)
        operation->causes = g_ptr_array_new();
    g_ptr_array_add(operation->causes, signal);
    signal->dependents = g_slist_prepend(signal->dependents, operation);
    signal->holds++;
    operation->holds++;
    operation->missing++;
}

void replay_raise(struct replay *replay, const struct thread *thread, uint64_t signal)
{
    if (!replay_thread_of(replay, thread)->head)
        return;
    struct replay_operation *operation = new_operation(replay, thread, OPERATION_OTHER);
    struct replay_operation *earlier = replay_signal(replay, signal);
    operation->signal = signal;
    if (earlier)
        replay_depend(operation, earlier);
    g_hash_table_insert(replay->signals, GSIZE_TO_POINTER(signal), operation);
    queue(replay, operation->thread, &operation->start);
}

void replay_see(struct replay *replay, const struct thread *thread, struct replay_operation *signal)
{
    struct replay_operation *operation = new_operation(replay, thread, OPERATION_OTHER);
    operation->site = thread->wait.site;
    operation->posted = operation->reads = true;
    operation->await = (struct replay_step){.site = operation->site, .count = thread->count + 1};
    replay_depend(operation, signal);
    replay_await(replay, operation->thread, operation);
}

void replay_unlock(struct replay *replay, const struct thread *thread,
                   struct replay_operation *lock)
{
    struct replay_operation *operation = new_operation(replay, thread, OPERATION_OTHER);
    operation->releases = lock;
    queue(replay, operation->thread, &operation->start);
}

struct replay_operation *replay_unraised(struct replay_operation *cause)
{
    while (cause->posted && cause->causes)
        cause = cause->causes->pdata[0];
    return cause->posted ? NULL : cause;
}
