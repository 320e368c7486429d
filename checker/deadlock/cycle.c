#include "checker/deadlock/cycle.h"

#include "checker/deadlock/mailbox.h"

/* The first of the locks that are held and keep the operation from its own, or NULL. */
static const GList *rival_locks(const struct replay *replay,
                                const struct replay_operation *operation)
{
    if (operation->kind != OPERATION_OTHER || !operation->lock)
        return NULL;
    const GQueue *holders = g_hash_table_lookup(replay->holders, GSIZE_TO_POINTER(operation->lock));
    const struct replay_operation *first = holders ? holders->head->data : NULL;
    return first && !(first->shared && operation->shared) ? holders->head : NULL;
}

bool cycle_is_polling(const struct replay *replay, const struct replay_thread *thread)
{
    const struct replay_operation *operation = thread->head->operation;
    return thread->head->poll || operation->reads ||
           (operation->kind == OPERATION_OTHER && operation->lock &&
            !rival_locks(replay, operation));
}

static bool is_firm(const struct replay *replay, const struct replay_thread *thread)
{
    const struct replay_operation *operation = thread->head->operation;
    if (cycle_is_polling(replay, thread) || thread->head->rivals || operation->soft)
        return false;
    return !replay_is_message(operation) || !operation->open || operation->mailbox->wildcards == 0;
}

static int process_of(const struct replay_operation *operation)
{
    return operation->thread->real->process->id;
}

/* Appends up to `most` of the processes that have to move before the operation can complete. */
static void list_awaited(const struct replay *replay, const struct replay_operation *operation,
                         guint most, GArray *ids)
{
    g_array_set_size(ids, 0);
    const GList *lock = rival_locks(replay, operation);
    if (operation->kind == OPERATION_COLLECTIVE) {
        const struct communicator *communicator = operation->communicator;
        for (int member = -1;
             ids->len < most && (member = replay_first_missing(operation->collective, member + 1,
                                                               communicator->size)) >= 0;)
            g_array_append_val(ids, communicator->processes[member]);
    } else if (operation->open) {
        int peer = operation->partner ? process_of(operation->partner) : operation->peer_process;
        g_array_append_val(ids, peer);
    } else if (lock) {
        for (; lock && ids->len < most; lock = lock->next)
            g_array_append_vals(ids, &(int){process_of(lock->data)}, 1);
    } else {
        for (guint i = 0; operation->causes && i < operation->causes->len && ids->len < most; i++) {
            const struct replay_operation *signal = replay_unraised(operation->causes->pdata[i]);
            if (signal)
                g_array_append_vals(ids, &(int){process_of(signal)}, 1);
        }
    }
}

/* A thread of the process that is stuck, or NULL. */
static const struct replay_thread *stuck_thread(const struct replay *replay, int process,
                                                bool firm_only)
{
    const struct replay_thread *thread = replay_first_thread(replay, process);
    if (firm_only && thread && thread->real->process->threads->len > 1)
        return NULL;
    while (thread && !thread->head)
        thread = thread->sibling;
    return thread;
}

bool cycle_holds_firmly(const struct replay *replay, const struct replay_thread *thread)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int));
    const struct replay_thread *at = thread;
    for (guint steps = 0; at && is_firm(replay, at) && steps < replay->threads->len; steps++) {
        list_awaited(replay, at->head->operation, 1, ids);
        at = ids->len > 0 ? stuck_thread(replay, g_array_index(ids, int, 0), true) : NULL;
        if (at == thread)
            return true;
    }
    return false;
}

bool cycle_find(const struct replay *replay, bool firm_only, struct wait_graph *graph)
{
    wait_graph_init(graph, (int)replay->threads->len);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int));
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < (int)replay->threads->len; i++) {
        const struct replay_thread *thread = replay->threads->pdata[i];
        if (!thread->head || (firm_only && !is_firm(replay, thread)))
            continue;
        const struct replay_operation *operation = thread->head->operation;
        /* All who wait for one collective, or one lock, share its edges. */
        void *common = operation->kind == OPERATION_COLLECTIVE
                           ? (void *)operation->collective
                           : (void *)rival_locks(replay, operation);
        int from = i;
        if (common) {
            int known = GPOINTER_TO_INT(g_hash_table_lookup(nodes, common));
            from = known ? known : wait_graph_add_node(graph);
            wait_graph_add_edge(graph, i, from);
            if (!g_hash_table_insert(nodes, common, GINT_TO_POINTER(from)))
                continue;
        }
        list_awaited(replay, operation, G_MAXUINT, ids);
        for (guint k = 0; k < ids->len; k++) {
            const struct replay_thread *awaited =
                stuck_thread(replay, g_array_index(ids, int, k), firm_only);
            if (awaited)
                wait_graph_add_edge(graph, from, awaited->index);
        }
    }
    return wait_graph_find_cycles(graph);
}

const struct replay_thread *cycle_next(const struct replay *replay, const struct wait_graph *graph,
                                       const struct replay_thread *thread)
{
    int next = wait_graph_node(graph, thread->index)->next;
    if (next >= (int)replay->threads->len)
        next = wait_graph_node(graph, next)->next;
    return replay->threads->pdata[next];
}
