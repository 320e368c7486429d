#include "checker/order/event_log.h"

#include "checker/order/state_log.h"
#include "core/common/hash.h"

#include <mpi.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static struct event_log *log_of(struct observer *observer)
{
    struct event_log *event_log = CONTAINER_OF(observer, struct event_log, observer);
    event_log->truncated |=
        !event_log->has_choices && event_log->events->len >= event_log->event_limit;
    return event_log->truncated ? NULL : event_log;
}

static void note_choice(struct observer *observer)
{
    CONTAINER_OF(observer, struct event_log, observer)->has_choices = true;
}

static int append(GArray *array, const void *element)
{
    g_array_append_vals(array, element, 1);
    return (int)array->len - 1;
}

int log_thread_index(struct event_log *event_log, const struct thread *thread)
{
    const struct process *process = thread->process;
    if ((guint)process->id >= event_log->first_threads->len)
        g_array_set_size(event_log->first_threads, (guint)process->id + 1);
    int *first = &g_array_index(event_log->first_threads, int, process->id);
    int known = thread->index == 0
                    ? *first
                    : GPOINTER_TO_INT(g_hash_table_lookup(event_log->indices, thread));
    if (known > 0)
        return known - 1;

    struct log_thread added = {process->id,   process->job->index,
                               process->rank, thread->index,
                               LOG_NONE,      process->scheduling != NULL};
    int index = append(event_log->threads, &added);
    if (thread->index == 0)
        *first = index + 1;
    else
        g_hash_table_insert(event_log->indices, (void *)thread, GINT_TO_POINTER(index + 1));
    return index;
}

int log_operation_index(const struct event_log *event_log, const struct operation *operation)
{
    return GPOINTER_TO_INT(OBSERVER_SLOT(&event_log->observer, operation)) - 1;
}

static struct log_operation *kept(const struct event_log *event_log,
                                  const struct operation *operation)
{
    return LOG_AT(event_log, operation, log_operation_index(event_log, operation));
}

static void add_event(struct event_log *event_log, enum log_event_type type,
                      const struct thread *thread, int subject)
{
    struct log_event event = {type, log_thread_index(event_log, thread), subject};
    append(event_log->events, &event);
}

/* One-sided calls that spin count as polls in the world, but no choice settles what they find. */
static bool is_polling_probe(const struct operation *operation)
{
    return operation->poll && operation->class->kind == OPERATION_RECEIVE;
}

static void describe_message(struct log_operation *added, const struct operation *operation)
{
    added->mode = operation->mode;
    added->tag = operation->tag;
    if (operation->peer == MPI_ANY_SOURCE)
        return;
    added->peer_member =
        communicator_peer(operation->communicator, operation->member, operation->peer);
}

static int collective_index(struct event_log *event_log, const struct collective_view *view)
{
    if (view->serial >= event_log->collective_of_serial->len)
        g_array_set_size(event_log->collective_of_serial, (guint)view->serial + 1);
    int *known = &g_array_index(event_log->collective_of_serial, int, view->serial);
    if (*known == 0) {
        struct log_collective added = {ROOT_UNKNOWN, view->size, view->first_size,
                                       (int)event_log->numbers->len};
        for (int member = 0; member < view->size; member++)
            append(event_log->numbers, &(int){LOG_NONE});
        *known = append(event_log->collectives, &added) + 1;
    }
    return *known - 1;
}

static void describe_collective(struct event_log *event_log, struct log_operation *added,
                                const struct operation *operation)
{
    struct collective_view view = collective_view(operation);
    struct log_share share = {collective_index(event_log, &view), view.need};
    struct log_collective *collective = LOG_AT(event_log, collective, share.collective);
    if (view.root != ROOT_UNKNOWN)
        collective->root = view.root;
    g_array_index(event_log->numbers, int, collective->first_member + view.member) =
        (int)event_log->operations->len;

    share.first_source = (int)event_log->numbers->len;
    share.source_count = view.need == NEED_LISTED ? view.source_count : 0;
    for (int i = 0; i < share.source_count; i++)
        append(event_log->numbers, &view.sources[i].peer);
    added->share = append(event_log->shares, &share);
}

/* With a target, the key of its post. With EVERY_TARGET, that of a window in shared memory, whose
 * locks are held on return (12.5.3). */
enum { EVERY_ORIGIN = -1 };

static void *opener_key(const struct window_step *step, int origin, int target)
{
    return GSIZE_TO_POINTER(hash_mix(step->context, (uint64_t)origin << 32 | (uint32_t)target));
}

static int opener_for(const struct event_log *event_log, int origin, int target)
{
    void *key = opener_key(event_log->step, origin, target);
    return GPOINTER_TO_INT(g_hash_table_lookup(event_log->openers, key)) - 1;
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    struct event_log *event_log = CONTAINER_OF(observer, struct event_log, observer);
    if (entry->type == ENTRY_THREAD_STEP && entry->thread_step.kind == THREAD_STEP_UNTRIED) {
        struct location place = process_location(process, process_site(process, entry->site));
        append(event_log->untried, &place);
    }
    event_log->has_tasks |=
        entry->type == ENTRY_PROCESS && entry->process.event == PROCESS_CREATES_TASK;
    event_log->lacks_turns |=
        entry->type == ENTRY_PROCESS && entry->process.event == PROCESS_LACKS_TURNS;
    event_log->has_unseen_races |=
        entry->type == ENTRY_THREAD_STEP && entry->thread_step.kind == THREAD_STEP_UNSEEN;
    event_log->author = entry->thread;
    if (event_log->state_log) {
        const struct thread *thread = process_thread(process, (int)entry->thread);
        state_log_commit(event_log, log_thread_index(event_log, thread), thread, entry);
    }
    const struct window_step *step = entry->type == ENTRY_WINDOW ? &entry->window : NULL;
    /* A lock that does not block is one of an MPI_Win_lock_all that was told to wait for all. */
    bool is_early = step && step->kind == STEP_LOCK && !(entry->flags & ENTRY_THEN_WAIT);
    event_log->step = is_early ? NULL : step;
    if (step && step->kind == STEP_OPEN && step->flags & STEP_SHARED_MEMORY)
        g_hash_table_insert(event_log->openers, opener_key(step, EVERY_ORIGIN, EVERY_TARGET),
                            GINT_TO_POINTER(1));
    else if (step && (step->kind == STEP_COMPLETE || step->kind == STEP_UNLOCK))
        g_hash_table_remove(event_log->openers, opener_key(step, step->member, step->target));
}

static void describe_step(struct event_log *event_log, struct log_operation *added)
{
    const struct window_step *step = event_log->step;
    bool locks_afar = step->kind == STEP_LOCK && step->target != step->member &&
                      opener_for(event_log, EVERY_ORIGIN, EVERY_TARGET) == LOG_NONE;
    if (locks_afar || step->kind == STEP_START) {
        added->opener = (int)event_log->operations->len;
        g_hash_table_insert(
            event_log->openers,
            opener_key(step, step->member, locks_afar ? step->target : EVERY_TARGET),
            GINT_TO_POINTER(added->opener + 1));
    } else if (step->kind == STEP_POST) {
        g_hash_table_insert(event_log->openers, opener_key(step, EVERY_ORIGIN, step->member),
                            GUINT_TO_POINTER(event_log->operations->len + 1));
    } else if (step->kind == STEP_TRANSFER) {
        int start = opener_for(event_log, step->member, EVERY_TARGET);
        added->opener = MAX(start, opener_for(event_log, step->member, step->target));
        if (start != LOG_NONE)
            added->exposure = opener_for(event_log, EVERY_ORIGIN, step->target);
        added->is_buffered_access = start != LOG_NONE && !(step->flags & STEP_FETCHES);
    }
    event_log->step = NULL;
}

static void started(struct observer *observer, const struct operation *operation)
{
    struct event_log *event_log = log_of(observer);
    if (!event_log)
        return;
    const struct communicator *communicator = operation->communicator;
    struct log_operation added = {
        .kind = operation->class->kind,
        .thread = log_thread_index(event_log, operation->thread),
        .count = operation->count,
        .site = operation->site,
        .blocking = operation->blocking,
        .poll = is_polling_probe(operation),
        .buffered = operation->buffered,
        .finished_in = LOG_NONE,
        .context = communicator ? communicator->context : 0,
        .member = operation->member,
        .rank = communicator ? communicator_rank(communicator, operation->member) : 0,
        .peer_member = LOG_NONE,
        .partner = LOG_NONE,
        .share = LOG_NONE,
        .opener = LOG_NONE,
        .exposure = LOG_NONE,
    };
    if (added.kind == OPERATION_SEND || added.kind == OPERATION_RECEIVE)
        describe_message(&added, operation);
    else if (added.kind == OPERATION_COLLECTIVE)
        describe_collective(event_log, &added, operation);
    else if (event_log->step)
        describe_step(event_log, &added);

    int index = append(event_log->operations, &added);
    OBSERVER_SLOT(observer, operation) = GINT_TO_POINTER(index + 1);
    add_event(event_log, EVENT_START, operation->thread, index);
    if (event_log->state_log)
        state_log_start(event_log, added.thread, operation);
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    struct event_log *event_log = log_of(observer);
    if (!event_log)
        return;
    kept(event_log, receive)->partner = log_operation_index(event_log, send);
    if (receive->mode != RECEIVE_PROBE)
        kept(event_log, send)->partner = log_operation_index(event_log, receive);
    add_event(event_log, EVENT_MATCH, receive->thread, log_operation_index(event_log, receive));
}

/* Takes over what has become known about an operation since its start. */
static void update(struct event_log *event_log, const struct operation *operation)
{
    if (log_operation_index(event_log, operation) < 0)
        return;
    struct log_operation *known = kept(event_log, operation);
    known->buffered = operation->buffered;
    if (known->kind == OPERATION_COLLECTIVE && collective_view(operation).synchronises)
        LOG_AT(event_log, share, known->share)->need = NEED_ALL;
}

static void cancelled(struct observer *observer, const struct thread *thread,
                      const struct operation *operation)
{
    note_choice(observer);
    struct event_log *event_log = log_of(observer);
    if (!event_log)
        return;
    kept(event_log, operation)->cancelled = operation->result.flags & COMPLETION_CANCELLED;
    add_event(event_log, EVENT_CANCEL, thread, log_operation_index(event_log, operation));
}

static struct event_log *log_of_edge(struct observer *observer, enum edge edge)
{
    return edge == EDGE_REQUIRED || edge == EDGE_UNBUFFERED ? log_of(observer) : NULL;
}

static void raised(struct observer *observer, const struct thread *thread,
                   const struct signal *signal, enum edge edge)
{
    struct event_log *event_log = log_of_edge(observer, edge);
    if (event_log)
        add_event(event_log, EVENT_RAISE, thread, (int)signal->serial);
}

static void follows(struct observer *observer, const struct thread *thread,
                    const struct signal *signal)
{
    struct event_log *event_log = log_of(observer);
    if (event_log)
        add_event(event_log, EVENT_FOLLOW, thread, (int)signal->serial);
}

static void depends(struct observer *observer, const struct operation *operation,
                    const struct signal *signal, enum edge edge)
{
    struct event_log *event_log = log_of_edge(observer, edge);
    if (!event_log)
        return;
    struct log_edge added = {log_operation_index(event_log, operation), (int)signal->serial};
    add_event(event_log, EVENT_DEPEND, operation->thread, append(event_log->edges, &added));
}

static void completed(struct observer *observer, const struct operation *operation)
{
    struct event_log *event_log = log_of(observer);
    if (!event_log || operation->class->kind != OPERATION_OTHER ||
        log_operation_index(event_log, operation) < 0)
        return;
    if (event_log->state_log)
        state_log_complete(event_log->state_log, kept(event_log, operation)->thread, operation);
    const struct process *turn = observer->world->turn;
    int author = turn && event_log->author < turn->threads->len ? (int)event_log->author : 0;
    add_event(event_log, EVENT_ENABLE, turn ? process_thread(turn, author) : operation->thread,
              log_operation_index(event_log, operation));
}

static int open_wait(struct event_log *event_log, const struct thread *thread)
{
    int index = log_thread_index(event_log, thread);
    return LOG_AT(event_log, thread, index)->latest_wait;
}

static void finished(struct observer *observer, const struct thread *thread,
                     const struct operation *operation)
{
    struct event_log *event_log = log_of(observer);
    if (!event_log || log_operation_index(event_log, operation) < 0)
        return;
    update(event_log, operation);
    kept(event_log, operation)->finished_in =
        thread->wait.active ? open_wait(event_log, thread) : LOG_NONE;
    add_event(event_log, EVENT_FINISH, thread, log_operation_index(event_log, operation));
}

static void retired(struct observer *observer, const struct operation *operation)
{
    if (observer->world->end == WORLD_GOES_ON)
        update(CONTAINER_OF(observer, struct event_log, observer), operation);
}

static void blocked(struct observer *observer, const struct thread *thread)
{
    struct event_log *event_log = log_of(observer);
    if (!event_log)
        return;
    const struct wait *wait = &thread->wait;
    struct log_wait added = {.thread = log_thread_index(event_log, thread),
                             .count = wait->count,
                             .site = wait->site,
                             .mode = wait->mode,
                             .poll = wait->poll,
                             .first_operand = (int)event_log->numbers->len};
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        int operand = log_operation_index(event_log, wait->operations[i]);
        added.poll |= is_polling_probe(wait->operations[i]);
        if (operand >= 0) {
            append(event_log->numbers, &operand);
            added.operand_count++;
        }
    }
    int index = append(event_log->waits, &added);
    LOG_AT(event_log, thread, added.thread)->latest_wait = index;
    add_event(event_log, EVENT_BLOCK, thread, index);
    if (event_log->state_log)
        state_log_block(event_log->state_log, added.thread, wait);
}

static void resumed(struct observer *observer, const struct thread *thread)
{
    struct event_log *event_log = log_of(observer);
    if (event_log)
        add_event(event_log, EVENT_RESUME, thread, open_wait(event_log, thread));
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    if (choice->kind == CHOICE_BUFFER || choice->kind == CHOICE_SYNC)
        return;
    note_choice(observer);
    struct event_log *event_log = log_of(observer);
    if (!event_log || (choice->kind == CHOICE_WITHHOLD && choice->answer == by_default))
        return;
    bool about_wait = choice->kind == CHOICE_ANY || choice->kind == CHOICE_READY;
    struct log_choice added = {
        .kind = choice->kind,
        .thread = log_thread_index(event_log, choice->thread),
        .count = choice->count,
        .part = choice->part,
        .name = choice->name,
        .site = choice->site,
        .operation =
            choice->operation ? log_operation_index(event_log, choice->operation) : LOG_NONE,
        .wait = about_wait ? open_wait(event_log, choice->thread) : LOG_NONE,
        .next_operation = (int)event_log->operations->len,
        .answer = choice->answer,
        .by_default = by_default,
    };
    add_event(event_log, EVENT_CHOICE, choice->thread, append(event_log->choices, &added));
}

static void claim_changed(struct observer *observer, const struct claim *claim)
{
    struct event_log *event_log = log_of(observer);
    if (!event_log)
        return;
    int index = GPOINTER_TO_INT(OBSERVER_SLOT(observer, claim));
    if (claim->state == CLAIM_MADE) {
        struct log_claim added = {log_operation_index(event_log, claim->operation),
                                  claim->resource->serial,
                                  claim->shared,
                                  claim->brief,
                                  claim->family,
                                  claim->purpose};
        if (event_log->state_log)
            added.resource = state_log_resource(event_log->state_log, added.operation, claim);
        OBSERVER_SLOT(observer, claim) = GINT_TO_POINTER(append(event_log->claims, &added));
    } else if (claim->state == CLAIM_HELD) {
        add_event(event_log, EVENT_GRANT, claim->thread, index);
        if (event_log->state_log)
            state_log_grant(event_log->state_log, LOG_AT(event_log, claim, index)->operation);
    } else if (claim->state == CLAIM_IN_VAIN) {
        struct log_claim *known = LOG_AT(event_log, claim, index);
        known->shared = known->in_vain = true;
        known->family = claim->family;
    } else {
        add_event(event_log, EVENT_RELEASE, claim->thread, index);
    }
}

static void run_ended(struct observer *observer)
{
    for (const struct operation *operation = observer->world->operations; operation;
         operation = operation->next)
        update(CONTAINER_OF(observer, struct event_log, observer), operation);
}

struct event_log *log_new(size_t event_limit)
{
    struct event_log *event_log = g_new(struct event_log, 1);
    *event_log = (struct event_log){
        .observer = {.committed = committed,
                     .started = started,
                     .matched = matched,
                     .cancelled = cancelled,
                     .raised = raised,
                     .depends = depends,
                     .follows = follows,
                     .completed = completed,
                     .finished = finished,
                     .retired = retired,
                     .blocked = blocked,
                     .resumed = resumed,
                     .chose = chose,
                     .claim_changed = claim_changed,
                     .run_ended = run_ended},
        .threads = g_array_new(false, false, sizeof(struct log_thread)),
        .operations = g_array_new(false, false, sizeof(struct log_operation)),
        .shares = g_array_new(false, false, sizeof(struct log_share)),
        .collectives = g_array_new(false, false, sizeof(struct log_collective)),
        .waits = g_array_new(false, false, sizeof(struct log_wait)),
        .choices = g_array_new(false, false, sizeof(struct log_choice)),
        .claims = g_array_new(false, false, sizeof(struct log_claim)),
        .edges = g_array_new(false, false, sizeof(struct log_edge)),
        .events = g_array_new(false, false, sizeof(struct log_event)),
        .numbers = g_array_new(false, false, sizeof(int)),
        .untried = g_array_new(false, false, sizeof(struct location)),
        .event_limit = event_limit,
        .first_threads = g_array_new(false, true, sizeof(int)),
        .collective_of_serial = g_array_new(false, true, sizeof(int)),
        .indices = g_hash_table_new(NULL, NULL),
        .openers = g_hash_table_new(NULL, NULL),
    };
    return event_log;
}

uint64_t log_digest(const struct event_log *event_log)
{
    _Static_assert(sizeof(struct log_event) == 8, "it has no padding");
    return XXH64(event_log->events->data, event_log->events->len * sizeof(struct log_event), 0);
}

void log_free(struct event_log *event_log)
{
    if (!event_log)
        return;
    GArray *arrays[] = {
        event_log->threads,     event_log->operations,    event_log->shares,
        event_log->collectives, event_log->waits,         event_log->choices,
        event_log->claims,      event_log->edges,         event_log->events,
        event_log->numbers,     event_log->first_threads, event_log->collective_of_serial};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        g_array_unref(arrays[i]);
    g_array_unref(event_log->untried);
    g_clear_pointer(&event_log->state_log, state_log_free);
    g_hash_table_unref(event_log->indices);
    g_hash_table_unref(event_log->openers);
    g_free(event_log);
}
