#include "checker/buffering/shadow.h"

#include "core/world/message.h"

#include <mpi.h>
#include <utlist.h>

/* How many older receives are searched for one that has the first claim on a message. */
enum { BLOCKER_SEARCH_LIMIT = 64 };

static void postbox_free(void *postbox)
{
    g_clear_pointer(&((struct postbox *)postbox)->tags, g_hash_table_unref);
    g_free(postbox);
}

void shadow_init(struct shadow *shadow)
{
    *shadow = (struct shadow){
        .threads = g_ptr_array_new_with_free_func(g_free),
        .first_threads = g_ptr_array_new(),
        .postboxes = g_hash_table_new_full(NULL, NULL, NULL, postbox_free),
        .gatherings = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
}

void shadow_clear(struct shadow *shadow)
{
    while (shadow->last_made) {
        struct mirror *mirror = shadow->last_made;
        shadow->last_made = mirror->made_before;
        g_clear_pointer(&mirror->sources, g_array_unref);
        g_clear_pointer(&mirror->await.rivals, g_ptr_array_unref);
        g_free(mirror);
    }
    g_ptr_array_unref(shadow->threads);
    g_ptr_array_unref(shadow->first_threads);
    g_hash_table_unref(shadow->postboxes);
    g_hash_table_unref(shadow->gatherings);
}

struct shadow_thread *shadow_thread_of(struct shadow *shadow, const struct thread *thread)
{
    int process = thread->process->id;
    if ((guint)process >= shadow->first_threads->len)
        g_ptr_array_set_size(shadow->first_threads, process + 1);
    struct shadow_thread **known = (struct shadow_thread **)&shadow->first_threads->pdata[process];
    while (*known && (*known)->real != thread)
        known = &(*known)->sibling;
    if (!*known) {
        *known = g_new0(struct shadow_thread, 1);
        (*known)->real = thread;
        g_ptr_array_add(shadow->threads, *known);
        shadow->inexact |= known != (void *)&shadow->first_threads->pdata[process];
    }
    return *known;
}

void shadow_drop(struct shadow *shadow, struct mirror *mirror)
{
    if (--mirror->holds > 0)
        return;
    g_clear_pointer(&mirror->sources, g_array_unref);
    mirror->communicator->holds--;
    LL_PREPEND(shadow->spares, mirror);
}

void shadow_forget(struct shadow *shadow, const struct communicator *communicator)
{
    for (int member = 0; communicator->mailboxes && member < communicator->size; member++)
        g_hash_table_remove(shadow->postboxes, communicator->mailboxes[member]);
}

void shadow_complete(struct shadow *shadow, struct mirror *mirror)
{
    mirror->complete = true;
    struct shadow_thread *waiter = g_steal_pointer(&mirror->waiter);
    if (waiter) {
        waiter->ready.data = waiter;
        g_queue_push_tail_link(&shadow->ready, &waiter->ready);
    }
}

static bool mirror_fits(const struct mirror *send, const struct mirror *receive)
{
    return (receive->source == MPI_ANY_SOURCE || receive->source == send->source) &&
           (receive->tag == MPI_ANY_TAG || receive->tag == send->tag);
}

static void count_tag(const struct mirror *mirror, int change)
{
    GHashTable *tags = mirror->postbox->tags;
    if (!tags || mirror->kind != OPERATION_SEND)
        return;
    void *tag = GINT_TO_POINTER(mirror->tag);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(tags, tag)) + change;
    if (count > 0)
        g_hash_table_insert(tags, tag, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(tags, tag);
}

bool postbox_has_offer(struct postbox *postbox, int tag)
{
    if (tag == MPI_ANY_TAG || !postbox->sends)
        return postbox->sends != NULL;
    if (!postbox->tags) {
        postbox->tags = g_hash_table_new(NULL, NULL);
        for (const struct mirror *send = postbox->sends; send; send = send->next)
            count_tag(send, 1);
    }
    return g_hash_table_contains(postbox->tags, GINT_TO_POINTER(tag));
}

static bool is_wildcard(const struct mirror *mirror)
{
    return mirror->kind == OPERATION_RECEIVE && mirror->source == MPI_ANY_SOURCE;
}

static struct mirror **list_of(const struct mirror *mirror)
{
    return mirror->kind == OPERATION_SEND ? &mirror->postbox->sends : &mirror->postbox->receives;
}

/* Takes a message out of its postbox, and adds the receives that waited for that to `retries`. */
static void close_message(struct shadow *shadow, struct mirror *mirror, struct mirror **retries)
{
    if (mirror->posted) {
        DL_DELETE(*list_of(mirror), mirror);
        count_tag(mirror, -1);
    }
    if (mirror->posted && is_wildcard(mirror)) {
        mirror->postbox->wildcards--;
        g_queue_unlink(&shadow->wildcards, &mirror->wildcard);
    }
    LL_CONCAT2(mirror->delayed, *retries, delayed_too);
    *retries = g_steal_pointer(&mirror->delayed);
    mirror->open = false;
    mirror->partner = NULL;
    shadow_complete(shadow, mirror);
    shadow_drop(shadow, mirror);
}

/* MPI's two ordering rules (3.5) can only bite behind a wildcard. */
static struct mirror *find_blocker(struct shadow *shadow, const struct mirror *receive)
{
    const struct postbox *postbox = receive->postbox;
    const struct mirror *send = receive->partner;
    struct mirror *older = (struct mirror *)receive;
    for (int seen = 0; postbox->wildcards > 0 && older != postbox->receives; seen++) {
        older = older->prev;
        const struct mirror *taken = older->partner;
        if (mirror_fits(send, older) || (taken && taken->thread == send->thread &&
                                         taken->count < send->count && mirror_fits(taken, receive)))
            return older;
        if (seen == BLOCKER_SEARCH_LIMIT) {
            shadow->inexact = true;
            break;
        }
    }
    return NULL;
}

/* Matches each receive of a list, or leaves it with whatever it has to wait for. */
static void try_matches(struct shadow *shadow, struct mirror *retries)
{
    while (retries) {
        struct mirror *receive = retries;
        retries = g_steal_pointer(&receive->delayed_too);
        struct mirror *send = receive->partner;
        receive->blocker = send->posted ? find_blocker(shadow, receive) : NULL;
        struct mirror *obstacle = send->posted ? receive->blocker : send;
        if (obstacle && obstacle->open) {
            LL_PREPEND2(obstacle->delayed, receive, delayed_too);
            continue;
        }
        if (!receive->probe)
            close_message(shadow, send, &retries);
        close_message(shadow, receive, &retries);
        shadow_drop(shadow, send);
    }
}

void shadow_pair(struct shadow *shadow, struct mirror *send, struct mirror *receive)
{
    send->holds++;
    receive->partner = send;
    if (!receive->probe)
        send->partner = receive;
    if (receive->posted)
        try_matches(shadow, receive);
}

void shadow_withdraw(struct shadow *shadow, struct mirror *mirror)
{
    struct mirror *retries = NULL;
    if (mirror->open)
        close_message(shadow, mirror, &retries);
    try_matches(shadow, retries);
}

static void post_message(struct shadow *shadow, struct mirror *mirror)
{
    DL_APPEND(*list_of(mirror), mirror);
    count_tag(mirror, 1);
    if (is_wildcard(mirror)) {
        mirror->postbox->wildcards++;
        mirror->wildcard.data = mirror;
        g_queue_push_tail_link(&shadow->wildcards, &mirror->wildcard);
    }
    if (mirror->kind == OPERATION_SEND)
        try_matches(shadow, g_steal_pointer(&mirror->delayed));
    else if (mirror->partner)
        try_matches(shadow, mirror);
}

int gathering_first_missing(struct gathering *gathering)
{
    while (gathering->members[gathering->first_missing] &&
           gathering->members[gathering->first_missing]->posted)
        gathering->first_missing++;
    return gathering->first_missing;
}

static void post_collective(struct shadow *shadow, struct gathering *gathering)
{
    if (++gathering->posted < gathering->communicator->size)
        return;
    for (int member = 0; member < gathering->posted; member++) {
        gathering->members[member]->open = false;
        shadow_complete(shadow, gathering->members[member]);
        shadow_drop(shadow, gathering->members[member]);
    }
    g_hash_table_remove(shadow->gatherings, gathering);
}

static void post(struct shadow *shadow, struct mirror *mirror)
{
    mirror->posted = true;
    if (mirror->open && mirror->gathering)
        post_collective(shadow, mirror->gathering);
    else if (mirror->open)
        post_message(shadow, mirror);
}

static void drop_rivals(struct shadow *shadow, struct step *step)
{
    for (guint i = 0; step->rivals && i < step->rivals->len; i++)
        shadow_drop(shadow, step->rivals->pdata[i]);
    g_clear_pointer(&step->rivals, g_ptr_array_unref);
}

static void run_thread(struct shadow *shadow, struct shadow_thread *thread)
{
    struct step *step;
    while ((step = thread->head)) {
        if (step->awaits && !step->mirror->complete) {
            step->mirror->waiter = thread;
            return;
        }
        thread->head = step->next;
        thread->backlog--;
        shadow->backlog--;
        if (!step->awaits)
            post(shadow, step->mirror);
        drop_rivals(shadow, step);
        shadow_drop(shadow, step->mirror);
    }
}

void shadow_advance(struct shadow *shadow)
{
    while (shadow->ready.head)
        run_thread(shadow, g_queue_pop_head_link(&shadow->ready)->data);
}

static void queue(struct shadow *shadow, struct shadow_thread *thread, struct step *step)
{
    step->mirror->holds++;
    thread->backlog++;
    shadow->backlog++;
    *(thread->head ? &thread->tail->next : &thread->head) = step;
    thread->tail = step;
    if (thread->head == step)
        run_thread(shadow, thread);
}

void shadow_await(struct shadow *shadow, struct shadow_thread *thread, struct mirror *mirror)
{
    mirror->await.mirror = mirror;
    mirror->await.awaits = true;
    queue(shadow, thread, &mirror->await);
}

static void copy_message(struct shadow *shadow, struct mirror *mirror,
                         const struct operation *operation)
{
    const struct communicator *communicator = operation->communicator;
    bool sends = mirror->kind == OPERATION_SEND;
    int peer = communicator_peer(communicator, operation->member, operation->peer);
    mirror->peer_process = peer < 0 ? -1 : communicator->processes[peer];
    mirror->source = sends ? communicator_rank(communicator, operation->member) : operation->peer;
    mirror->tag = operation->tag;
    mirror->bytes = operation->bytes;
    mirror->probe = !sends && operation->mode == RECEIVE_PROBE;
    mirror->complete = sends && operation->internal;
    mirror->postbox = g_hash_table_lookup(shadow->postboxes, operation->mailbox);
    if (!mirror->postbox) {
        mirror->postbox = g_new0(struct postbox, 1);
        g_hash_table_insert(shadow->postboxes, operation->mailbox, mirror->postbox);
    }
}

static void copy_collective(struct shadow *shadow, struct mirror *mirror,
                            const struct operation *operation)
{
    struct collective_view view = collective_view(operation);
    struct gathering *gathering = g_hash_table_lookup(shadow->gatherings, &view.serial);
    if (!gathering) {
        gathering = g_malloc0(sizeof *gathering + (size_t)view.size * sizeof(struct mirror *));
        gathering->serial = view.serial;
        gathering->communicator = operation->communicator;
        g_hash_table_add(shadow->gatherings, gathering);
    }
    if (view.root != ROOT_UNKNOWN)
        gathering->root = view.root;
    gathering->members[view.member] = mirror;
    gathering->entered++;
    mirror->gathering = gathering;
    mirror->need = view.need;
    if (!view.may_synchronise && view.need != NEED_ALL)
        mirror->complete = shadow->unlinked = true;
    if (view.need != NEED_LISTED)
        return;
    mirror->sources = g_array_sized_new(false, false, sizeof(int), (guint)view.source_count);
    for (int i = 0; i < view.source_count; i++)
        g_array_append_val(mirror->sources, view.sources[i].peer);
}

static struct mirror *new_mirror(struct shadow *shadow)
{
    struct mirror *mirror = shadow->spares;
    if (mirror) {
        shadow->spares = mirror->next;
        *mirror = (struct mirror){.made_before = mirror->made_before};
        return mirror;
    }
    mirror = g_new0(struct mirror, 1);
    mirror->made_before = shadow->last_made;
    shadow->mirror_count++;
    return shadow->last_made = mirror;
}

struct mirror *shadow_start(struct shadow *shadow, const struct operation *operation)
{
    struct mirror *mirror = new_mirror(shadow);
    mirror->kind = operation->class->kind;
    mirror->thread = shadow_thread_of(shadow, operation->thread);
    mirror->site = operation->site;
    mirror->name = operation->name;
    mirror->count = operation->count;
    mirror->communicator = operation->communicator;
    mirror->communicator->holds++;
    mirror->member = operation->member;
    mirror->open = true;
    mirror->holds = 2; /* the caller's, and one while it is open */
    if (mirror->kind == OPERATION_COLLECTIVE)
        copy_collective(shadow, mirror, operation);
    else
        copy_message(shadow, mirror, operation);
    mirror->start.mirror = mirror;
    queue(shadow, mirror->thread, &mirror->start);
    return mirror;
}
