#include "core/world/stalls/deadlock.h"

#include "core/world/collective/unfinished.h"
#include "core/world/engine/operation.h"
#include "core/world/engine/resource.h"
#include "core/world/engine/subjects.h"
#include "core/world/engine/threads.h"
#include "core/world/order/wait_graph.h"
#include "core/world/p2p/cancellations.h"
#include "core/world/p2p/message.h"
#include "core/world/stalls/stuck_threads.h"

#include <mpi.h>

enum { NAMES_SHOWN = 4 };

/* A process that cannot go on. Each points at one that it waits for; those on a cycle of such
 * pointers, or pointing at one that is done with MPI, are the cause, and the rest bystanders. */
struct waiter {
    const struct thread *thread;
    const struct operation *operation;
    int next; /* a process, or -1 */
    bool is_cause;
    bool is_awaited;                      /* by a cause */
    const struct cancellation *cancelled; /* would have been its partner */
    const struct operation *near_miss;    /* a message that it has not taken, from whom it awaits */
    char *peers, **arguments;
};

static bool is_pending(const struct wait *wait, const struct operation *operation)
{
    if (operation->result.flags & COMPLETION_NOTHING)
        return true;
    return !operation->done && (operation->wanted || wait->missing == 0);
}

static bool chooser_is_to_blame(const struct world *world)
{
    for (const struct operation *operation = world->operations; operation;
         operation = operation->next) {
        const struct wait *wait = operation->waiter ? &operation->waiter->wait : NULL;
        bool picked = wait && operation->wanted &&
                      (wait->poll || (wait->mode != WAIT_ALL && wait->operation_count > 1));
        bool steered = picked || operation->pinned != MPI_ANY_SOURCE || operation->cancel_seen;
        if (operation->held || operation->withheld || resource_waits_for_turn(operation) ||
            (steered && !operation->done))
            return true;
    }
    return false;
}

static char *name_processes(const struct world *world, const GArray *ids, bool any)
{
    if (any || ids->len == 0)
        return g_strdup("any rank");
    GString *names = g_string_new(ids->len == 1 ? "rank" : "ranks");
    for (guint i = 0; i < ids->len && i < NAMES_SHOWN; i++) {
        const struct process *process = world_process(world, g_array_index(ids, int, i));
        g_string_append_printf(names, "%s %d", i > 0 ? "," : "", process->rank);
        if (world->jobs->len > 1)
            g_string_append_printf(names, " of job %d", process->job->index);
    }
    if (ids->len > NAMES_SHOWN)
        g_string_append_printf(names, " and %u more", ids->len - NAMES_SHOWN);
    return g_string_free(names, false);
}

/* The first pending operation, unless another has lost its partner to a cancel. */
static void find_wait(const struct world *world, const struct process *process,
                      struct waiter *waiter)
{
    for (guint i = 0; process->state == PROCESS_RUNNING && i < process->threads->len; i++) {
        const struct thread *thread = process_thread(process, (int)i);
        for (uint32_t k = 0; thread->wait.active && k < thread->wait.operation_count; k++) {
            const struct operation *operation = thread->wait.operations[k];
            if (waiter->cancelled || !is_pending(&thread->wait, operation))
                continue;
            waiter->cancelled = cancellations_find(world, operation);
            if (waiter->cancelled || !waiter->operation) {
                waiter->thread = thread;
                waiter->operation = operation;
            }
        }
    }
}

static void describe(const struct world *world, const struct process *process,
                     struct waiter *waiter, GArray *ids)
{
    *waiter = (struct waiter){.next = -1};
    find_wait(world, process, waiter);
    const struct operation *operation = waiter->operation;
    if (!operation || operation->class->kind == OPERATION_FINALIZE)
        return;

    g_array_set_size(ids, 0);
    bool any = operation->class->awaited && operation->class->awaited(world, operation, ids);
    waiter->next = ids->len > 0 ? g_array_index(ids, int, 0) : process->id;
    waiter->peers = name_processes(world, ids, any);
}

static char **arguments_of(const struct waiter *waiter)
{
    const struct operation *operation = waiter->operation, *send = waiter->near_miss;
    g_autofree char *difference = !send ? NULL
                                  : send->communicator == operation->communicator
                                      ? g_strdup_printf("with tag %d", send->tag)
                                      : g_strdup("on another communicator");
    const char *tag = operation->tag == MPI_ANY_TAG ? "MPI_ANY_TAG" : DECIMAL(operation->tag);
    return g_strdupv((char **)OWN_ARGUMENTS(RULE_DEADLOCK, .own_peers = waiter->peers,
                                            .own_tag = tag, .own_bytes = DECIMAL(operation->bytes),
                                            .own_difference = difference, .own_thread = NULL));
}

static void mark_causes(struct waiter *waiters, int count)
{
    struct wait_graph graph;
    wait_graph_init(&graph, count);
    for (int id = 0; id < count; id++) {
        int next = waiters[id].next;
        if (next >= 0 && waiters[next].next < 0)
            waiters[id].is_cause = true;
        else if (next >= 0)
            wait_graph_add_edge(&graph, id, next);
    }
    wait_graph_find_cycles(&graph);
    for (int id = 0; id < count; id++) {
        waiters[id].is_cause |= wait_graph_node(&graph, id)->on_cycle || waiters[id].cancelled;
        if (waiters[id].is_cause)
            waiters[waiters[id].next].is_awaited = true;
    }
    wait_graph_clear(&graph);
}

static bool is_near_miss(const struct waiter *waiter, const struct operation *send)
{
    const struct operation *receive = waiter->operation;
    return waiter->is_cause && receive->class->kind == OPERATION_RECEIVE && !receive->internal &&
           (receive->peer == MPI_ANY_SOURCE || waiter->next == send->thread->process->id);
}

/* The mistake is often in the send: it has another tag, or another communicator. */
static void find_near_misses(const struct world *world, struct waiter *waiters)
{
    for (const struct operation *send = world->operations; send; send = send->next) {
        if (send->class->kind != OPERATION_SEND || send->matched || send->internal ||
            send->result.flags & COMPLETION_CANCELLED)
            continue;
        struct waiter *waiter = &waiters[message_destination(world, send)->id];
        if (is_near_miss(waiter, send) &&
            (!waiter->near_miss || send->serial < waiter->near_miss->serial))
            waiter->near_miss = send;
    }
}

static struct location *add(GArray *locations, const struct process *process,
                            const struct site *site, int label, const struct waiter *waiter)
{
    struct location location = labelled(process_location(process, site), label);
    location.arguments = (const char *const *)waiter->arguments;
    g_array_append_val(locations, location);
    return &g_array_index(locations, struct location, locations->len - 1);
}

static int label_of(const struct operation *operation)
{
    if (operation->internal)
        return LABEL(RULE_DEADLOCK, waits);
    return operation->class->kind == OPERATION_RECEIVE ? LABEL(RULE_DEADLOCK, receives)
           : operation->class->kind == OPERATION_SEND  ? LABEL(RULE_DEADLOCK, sends)
                                                       : LABEL(RULE_DEADLOCK, waits);
}

static void list_causes(const struct world *world, const struct waiter *waiters, GArray *locations)
{
    for (int id = 0; id < (int)world->processes->len; id++) {
        const struct waiter *waiter = &waiters[id];
        if (!waiter->is_cause)
            continue;
        const struct process *process = world_process(world, id);
        add(locations, process, waiter->thread->wait.site, label_of(waiter->operation), waiter)
            ->subject = subject_of_operation(waiter->operation);
        if (waiter->operation->site != waiter->thread->wait.site)
            add(locations, process, waiter->operation->site, LABEL(RULE_DEADLOCK, started), waiter);
    }
}

static void list_near_misses(const struct world *world, struct waiter *waiters, GArray *locations)
{
    for (guint id = 0; id < world->processes->len; id++) {
        struct waiter *waiter = &waiters[id];
        const struct operation *send = waiter->near_miss;
        if (send)
            add(locations, send->thread->process, send->site, LABEL(RULE_DEADLOCK, near_miss),
                waiter)
                ->subject = subject_of_operation(send);
    }
}

/* Returns the call that started the first of them, or NULL. */
static const char *list_cancellations(const struct world *world, const struct waiter *waiters,
                                      GArray *locations)
{
    const char *call = NULL;
    for (guint id = 0; id < world->processes->len; id++) {
        const struct cancellation *cancelled = waiters[id].cancelled;
        if (!cancelled)
            continue;
        add(locations, cancelled->process, cancelled->cancelled_at, LABEL(RULE_DEADLOCK, cancels),
            &waiters[id]);
        add(locations, cancelled->process, cancelled->started_at, LABEL(RULE_DEADLOCK, cancelled),
            &waiters[id]);
        if (!call && cancelled->started_at)
            call = cancelled->started_at->call;
    }
    return call;
}

static bool has_awaited(const struct waiter *waiters, const GArray *ids)
{
    for (guint i = 0; i < ids->len; i++)
        if (waiters[g_array_index(ids, int, i)].is_awaited)
            return true;
    return false;
}

/* The first collective that did not wait for a rank which others wait for now. Returns the
 * arguments of its label, or NULL. */
static GStrv list_passed_collective(const struct world *world, const struct waiter *waiters,
                                    GArray *locations)
{
    g_autoptr(GArray) absent = g_array_new(false, false, sizeof(int));
    guint before = locations->len;
    for (guint i = 0; i < world->communicator_list->len && !has_awaited(waiters, absent); i++)
        unfinished_list(world, world->communicator_list->pdata[i],
                        g_array_set_size(locations, before), g_array_set_size(absent, 0));
    if (!has_awaited(waiters, absent)) {
        g_array_set_size(locations, before);
        return NULL;
    }
    g_autofree char *peers = name_processes(world, absent, false);
    GStrv arguments = g_strdupv((char **)OWN_ARGUMENTS(RULE_DEADLOCK, .own_peers = peers,
                                                       .own_tag = NULL, .own_bytes = NULL,
                                                       .own_difference = NULL, .own_thread = NULL));
    for (guint i = before; i < locations->len; i++) {
        struct location *location = &g_array_index(locations, struct location, i);
        location->label = LABEL(RULE_DEADLOCK, passed);
        location->arguments = (const char *const *)arguments;
    }
    return arguments;
}

static bool causes_by_collective(const struct waiter *waiter)
{
    return waiter->is_cause && waiter->operation->class->kind == OPERATION_COLLECTIVE;
}

/* Prefers a communicator on which the deadlock lies. */
static void list_parting(const struct world *world, const struct waiter *waiters, GArray *locations)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < world->processes->len; id++)
        if (causes_by_collective(&waiters[id]) &&
            g_hash_table_add(tried, waiters[id].operation->communicator) &&
            unfinished_explain(world, waiters[id].operation->communicator, false, locations))
            return;
    for (guint i = 0; i < world->communicator_list->len; i++)
        if (unfinished_explain(world, world->communicator_list->pdata[i], true, locations))
            return;
}

/* A collective that waits for a rank which is done with MPI, or NULL. */
static const char *find_unentered(const struct world *world, const struct waiter *waiters)
{
    for (guint id = 0; id < world->processes->len; id++)
        if (causes_by_collective(&waiters[id]) && waiters[id].operation->site &&
            process_is_done_with_mpi(world_process(world, waiters[id].next)))
            return waiters[id].operation->site->call;
    return NULL;
}

static void list_others(const struct world *world, const struct waiter *waiters, GArray *locations)
{
    for (int id = 0; id < (int)world->processes->len; id++) {
        const struct waiter *waiter = &waiters[id];
        const struct process *process = world_process(world, id);
        if (waiter->is_cause)
            continue;
        if (waiter->next >= 0)
            add(locations, process, waiter->thread->wait.site, LABEL(RULE_DEADLOCK, bystander),
                waiter);
        else if (waiter->thread)
            add(locations, process, waiter->thread->wait.site, LABEL(RULE_DEADLOCK, finalizes),
                waiter);
        else if (waiter->is_awaited && process_is_done_with_mpi(process))
            add(locations, process, process->last_site, LABEL(RULE_DEADLOCK, gone), waiter);
    }
}

static void list_thread(GArray *locations, GPtrArray *arguments, const struct process *process,
                        const struct site *site, const char *text)
{
    struct waiter waiter = {.arguments = g_strdupv((char **)OWN_ARGUMENTS(
                                RULE_DEADLOCK, .own_peers = NULL, .own_tag = NULL,
                                .own_bytes = NULL, .own_difference = NULL, .own_thread = text))};
    g_ptr_array_add(arguments, waiter.arguments);
    add(locations, process, site, LABEL(RULE_DEADLOCK, thread), &waiter);
}

/* What the other threads of the causes wait for. Returns the arguments of their labels. */
static GPtrArray *list_threads(const struct world *world, const struct waiter *waiters,
                               GArray *locations)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        for (guint i = 0; waiters[id].is_cause && i < process->threads->len; i++) {
            const struct thread *thread = process_thread(process, (int)i);
            if (thread == waiters[id].thread || !thread->wait.active)
                continue;
            g_autofree char *text = g_strdup_printf("thread %u waits here", i);
            list_thread(locations, arguments, process, thread->wait.site, text);
        }
    }
    g_autoptr(GArray) notes = stuck_threads_list(world);
    for (guint i = 0; i < notes->len; i++) {
        const struct thread_note *note = &g_array_index(notes, struct thread_note, i);
        if (waiters[note->process->id].is_cause)
            list_thread(locations, arguments, note->process, note->site, note->text);
    }
    return arguments;
}

void deadlock_describe(const struct world *world, struct deadlock_rules rule,
                       struct finding_sink *sink)
{
    int count = (int)world->processes->len;
    g_autofree struct waiter *waiters = g_new(struct waiter, count);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int));
    for (int id = 0; id < count; id++)
        describe(world, world_process(world, id), &waiters[id], ids);
    mark_causes(waiters, count);
    find_near_misses(world, waiters);
    for (int id = 0; id < count; id++)
        if (waiters[id].peers)
            waiters[id].arguments = arguments_of(&waiters[id]);

    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    list_causes(world, waiters, locations);
    const char *cancelled = list_cancellations(world, waiters, locations);
    g_autoptr(GPtrArray) of_threads = list_threads(world, waiters, locations);
    list_near_misses(world, waiters, locations);
    g_auto(GStrv) passed = list_passed_collective(world, waiters, locations);
    list_parting(world, waiters, locations);
    list_others(world, waiters, locations);
    sink->add(sink, FINDING(rule, (void *)locations->data, locations->len, .cancelled = cancelled,
                            .unentered = find_unentered(world, waiters)));

    for (int id = 0; id < count; id++) {
        g_free(waiters[id].peers);
        g_strfreev(waiters[id].arguments);
    }
}

/* A rank that ends without ever starting MPI leaves the others of its job waiting. */
static bool report_absentees(struct world *world)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    struct waiter waiter = {0};
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        if (process->state == PROCESS_EXITED && !process->last_site)
            add(locations, process, NULL, LABEL(RULE_EXIT_WITHOUT_INIT, here), &waiter);
        else if (!waiter.thread)
            find_wait(world, process, &waiter);
    }
    if (locations->len == 0)
        return false;
    if (waiter.thread)
        add(locations, waiter.thread->process, waiter.thread->wait.site,
            LABEL(RULE_EXIT_WITHOUT_INIT, waiting), &waiter);
    world_report(world, FINDING(RULE_EXIT_WITHOUT_INIT, (void *)locations->data, locations->len));
    return true;
}

static bool is_in_mpi(const struct process *process)
{
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state == THREAD_BLOCKED &&
            !process_thread(process, (int)i)->is_outside)
            return true;
    return false;
}

/* Some rank's threads wait only for each other. Ranks that wait for it in MPI are not the cause. */
static bool report_outside(struct world *world)
{
    g_autoptr(GArray) notes = stuck_threads_list(world);
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint id = 0, next = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        if (process->state != PROCESS_RUNNING)
            continue;
        bool is_stuck = !is_in_mpi(process);
        /* Without the scheduler, it may only seem so because the rank waits for another. */
        if (!is_stuck && !process->finalize && notes->len == 0)
            return false;
        guint before = locations->len;
        for (;
             next < notes->len && g_array_index(notes, struct thread_note, next).process == process;
             next++) {
            const struct thread_note *note = &g_array_index(notes, struct thread_note, next);
            struct location location =
                labelled(process_location(process, note->site),
                         note->is_wait ? LABEL(RULE_DEADLOCK_OUTSIDE_MPI, here)
                                       : LABEL(RULE_DEADLOCK_OUTSIDE_MPI, taken));
            g_ptr_array_add(arguments, g_strdupv((char **)OWN_ARGUMENTS(RULE_DEADLOCK_OUTSIDE_MPI,
                                                                        .own_thread = note->text)));
            location.arguments = arguments->pdata[arguments->len - 1];
            if (is_stuck)
                g_array_append_val(locations, location);
        }
        if (is_stuck && locations->len == before) {
            struct location location = labelled(process_location(process, process->last_site),
                                                LABEL(RULE_DEADLOCK_OUTSIDE_MPI, last_call));
            g_array_append_val(locations, location);
        }
    }
    if (locations->len > 0)
        world_report(world,
                     FINDING(RULE_DEADLOCK_OUTSIDE_MPI, (void *)locations->data, locations->len));
    return locations->len > 0;
}

/* Then the cause is a constructor that a member has left out. */
static bool waits_on_half_made_communicator(const struct world *world)
{
    for (const struct operation *each = world->operations; each; each = each->next)
        if (each->waiter && !each->done && each->communicator &&
            !communicator_is_known_to_all(each->communicator))
            return true;
    return false;
}

void deadlock_judge(struct world *world)
{
    if (!chooser_is_to_blame(world) && threads_ask_why(world))
        return;
    if (world->faulted || report_absentees(world)) {
        world_stop(world, WORLD_STOPPED, NULL);
    } else if (chooser_is_to_blame(world)) {
        world_stop(world, WORLD_UNSATISFIED, NULL);
    } else {
        if (waits_on_half_made_communicator(world))
            unfinished_report(world);
        if (!report_outside(world))
            deadlock_describe(world, RULE_DEADLOCK, world->setup.findings);
        world_stop(world, WORLD_DEADLOCKED, NULL);
    }
}
