#include "checker/explore/record.h"

#include "checker/schedule/dice.h"
#include "core/world/message.h"
#include "core/world/resource.h"

#include <mpi.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static struct record *record_of(struct observer *observer)
{
    struct record *record = CONTAINER_OF(observer, struct record, observer);
    record->truncated |= !record->has_choices && record->events->len >= record->event_limit;
    return record->truncated ? NULL : record;
}

static void note_choice(struct observer *observer)
{
    CONTAINER_OF(observer, struct record, observer)->has_choices = true;
}

static int append(GArray *array, const void *element)
{
    g_array_append_vals(array, element, 1);
    return (int)array->len - 1;
}

static int thread_index(struct record *record, const struct thread *thread)
{
    const struct process *process = thread->process;
    if ((guint)process->id >= record->first_threads->len)
        g_array_set_size(record->first_threads, (guint)process->id + 1);
    int *first = &g_array_index(record->first_threads, int, process->id);
    int known =
        thread->index == 0 ? *first : GPOINTER_TO_INT(g_hash_table_lookup(record->indices, thread));
    if (known > 0)
        return known - 1;

    struct record_thread added = {process->id, process->job->index, process->rank, thread->index,
                                  RECORD_NONE};
    int index = append(record->threads, &added);
    if (thread->index == 0)
        *first = index + 1;
    else
        g_hash_table_insert(record->indices, (void *)thread, GINT_TO_POINTER(index + 1));
    return index;
}

static int operation_index(const struct record *record, const struct operation *operation)
{
    return GPOINTER_TO_INT(operation->notes[record->observer.note]) - 1;
}

static struct record_operation *kept(const struct record *record, const struct operation *operation)
{
    return RECORD_AT(record, operation, operation_index(record, operation));
}

static void add_event(struct record *record, enum record_event_type type,
                      const struct thread *thread, int subject)
{
    struct record_event event = {type, thread_index(record, thread), subject};
    append(record->events, &event);
}

/* One-sided calls that spin count as polls in the world, but no choice settles what they find. */
static bool is_polling_probe(const struct operation *operation)
{
    return operation->poll && operation->class->kind == OPERATION_RECEIVE;
}

static void describe_message(struct record_operation *added, const struct operation *operation)
{
    added->mode = operation->mode;
    added->tag = operation->tag;
    if (operation->peer == MPI_ANY_SOURCE)
        return;
    added->peer_member =
        communicator_peer(operation->communicator, operation->member, operation->peer);
}

static int collective_index(struct record *record, const struct collective_view *view)
{
    if (view->serial >= record->collective_of_serial->len)
        g_array_set_size(record->collective_of_serial, (guint)view->serial + 1);
    int *known = &g_array_index(record->collective_of_serial, int, view->serial);
    if (*known == 0) {
        struct record_collective added = {ROOT_UNKNOWN, view->size, view->first_size,
                                          (int)record->numbers->len};
        for (int member = 0; member < view->size; member++)
            append(record->numbers, &(int){RECORD_NONE});
        *known = append(record->collectives, &added) + 1;
    }
    return *known - 1;
}

static void describe_collective(struct record *record, struct record_operation *added,
                                const struct operation *operation)
{
    struct collective_view view = collective_view(operation);
    struct record_share share = {collective_index(record, &view), view.need};
    struct record_collective *collective = RECORD_AT(record, collective, share.collective);
    if (view.root != ROOT_UNKNOWN)
        collective->root = view.root;
    g_array_index(record->numbers, int, collective->first_member + view.member) =
        (int)record->operations->len;

    share.first_source = (int)record->numbers->len;
    share.source_count = view.need == NEED_LISTED ? view.source_count : 0;
    for (int i = 0; i < share.source_count; i++)
        append(record->numbers, &view.sources[i].peer);
    added->share = append(record->shares, &share);
}

/* For a window in shared memory, whose locks are held on return (12.5.3). */
enum { EVERY_ORIGIN = -1 };

static void *opener_key(const struct window_step *step, int origin, int target)
{
    return GSIZE_TO_POINTER(dice_mix(step->context, (uint64_t)origin << 32 | (uint32_t)target));
}

static int opener_for(const struct record *record, int origin, int target)
{
    void *key = opener_key(record->step, origin, target);
    return GPOINTER_TO_INT(g_hash_table_lookup(record->openers, key)) - 1;
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    struct record *record = CONTAINER_OF(observer, struct record, observer);
    const struct window_step *step = entry->type == ENTRY_WINDOW ? &entry->window : NULL;
    /* A lock that does not block is one of an MPI_Win_lock_all that was told to wait for all. */
    bool is_early = step && step->kind == STEP_LOCK && !(entry->flags & ENTRY_THEN_WAIT);
    record->step = is_early ? NULL : step;
    if (step && step->kind == STEP_OPEN && step->flags & STEP_SHARED_MEMORY)
        g_hash_table_insert(record->openers, opener_key(step, EVERY_ORIGIN, EVERY_TARGET),
                            GINT_TO_POINTER(1));
    else if (step && (step->kind == STEP_COMPLETE || step->kind == STEP_UNLOCK))
        g_hash_table_remove(record->openers, opener_key(step, step->member, step->target));
}

static void describe_step(struct record *record, struct record_operation *added)
{
    const struct window_step *step = record->step;
    bool locks_afar = step->kind == STEP_LOCK && step->target != step->member &&
                      opener_for(record, EVERY_ORIGIN, EVERY_TARGET) == RECORD_NONE;
    if (locks_afar || step->kind == STEP_START) {
        added->opener = (int)record->operations->len;
        g_hash_table_insert(
            record->openers,
            opener_key(step, step->member, locks_afar ? step->target : EVERY_TARGET),
            GINT_TO_POINTER(added->opener + 1));
    } else if (step->kind == STEP_TRANSFER) {
        int start = opener_for(record, step->member, EVERY_TARGET);
        added->opener = MAX(start, opener_for(record, step->member, step->target));
        added->is_buffered_access = start != RECORD_NONE && !(step->flags & STEP_FETCHES);
    }
    record->step = NULL;
}

static void started(struct observer *observer, struct operation *operation)
{
    struct record *record = record_of(observer);
    if (!record)
        return;
    const struct communicator *communicator = operation->communicator;
    struct record_operation added = {
        .kind = operation->class->kind,
        .thread = thread_index(record, operation->thread),
        .count = operation->count,
        .site = operation->site,
        .blocking = operation->blocking,
        .poll = is_polling_probe(operation),
        .buffered = operation->buffered,
        .finished_in = RECORD_NONE,
        .context = communicator ? communicator->context : 0,
        .member = operation->member,
        .rank = communicator ? communicator_rank(communicator, operation->member) : 0,
        .peer_member = RECORD_NONE,
        .partner = RECORD_NONE,
        .share = RECORD_NONE,
        .opener = RECORD_NONE,
    };
    if (added.kind == OPERATION_SEND || added.kind == OPERATION_RECEIVE)
        describe_message(&added, operation);
    else if (added.kind == OPERATION_COLLECTIVE)
        describe_collective(record, &added, operation);
    else if (record->step)
        describe_step(record, &added);

    int index = append(record->operations, &added);
    operation->notes[observer->note] = GINT_TO_POINTER(index + 1);
    add_event(record, EVENT_START, operation->thread, index);
}

static void matched(struct observer *observer, struct operation *send, struct operation *receive)
{
    struct record *record = record_of(observer);
    if (!record)
        return;
    kept(record, receive)->partner = operation_index(record, send);
    if (receive->mode != RECEIVE_PROBE)
        kept(record, send)->partner = operation_index(record, receive);
    add_event(record, EVENT_MATCH, receive->thread, operation_index(record, receive));
}

/* Takes over what has become known about an operation since its start. */
static void update(struct record *record, const struct operation *operation)
{
    if (operation_index(record, operation) < 0)
        return;
    struct record_operation *known = kept(record, operation);
    known->buffered = operation->buffered;
    if (known->kind == OPERATION_COLLECTIVE && collective_view(operation).synchronises)
        RECORD_AT(record, share, known->share)->need = NEED_ALL;
}

static void cancelled(struct observer *observer, struct thread *thread, struct operation *operation)
{
    note_choice(observer);
    struct record *record = record_of(observer);
    if (!record)
        return;
    kept(record, operation)->cancelled = operation->result.flags & COMPLETION_CANCELLED;
    add_event(record, EVENT_CANCEL, thread, operation_index(record, operation));
}

static struct record *record_of_edge(struct observer *observer, enum edge edge)
{
    return edge == EDGE_REQUIRED || edge == EDGE_UNBUFFERED ? record_of(observer) : NULL;
}

static void raised(struct observer *observer, struct thread *thread, struct signal *signal,
                   enum edge edge)
{
    struct record *record = record_of_edge(observer, edge);
    if (record)
        add_event(record, EVENT_RAISE, thread, (int)signal->serial);
}

static void depends(struct observer *observer, struct operation *operation, struct signal *signal,
                    enum edge edge)
{
    struct record *record = record_of_edge(observer, edge);
    if (!record)
        return;
    struct record_edge added = {operation_index(record, operation), (int)signal->serial};
    add_event(record, EVENT_DEPEND, operation->thread, append(record->edges, &added));
}

static void completed(struct observer *observer, struct operation *operation)
{
    struct record *record = record_of(observer);
    if (!record || operation->class->kind != OPERATION_OTHER ||
        operation_index(record, operation) < 0)
        return;
    const struct process *turn = observer->world->turn;
    add_event(record, EVENT_ENABLE, turn ? process_thread(turn, 0) : operation->thread,
              operation_index(record, operation));
}

static int open_wait(struct record *record, const struct thread *thread)
{
    int index = thread_index(record, thread);
    return RECORD_AT(record, thread, index)->latest_wait;
}

static void finished(struct observer *observer, struct thread *thread, struct operation *operation)
{
    struct record *record = record_of(observer);
    if (!record || operation_index(record, operation) < 0)
        return;
    update(record, operation);
    kept(record, operation)->finished_in =
        thread->wait.active ? open_wait(record, thread) : RECORD_NONE;
    add_event(record, EVENT_FINISH, thread, operation_index(record, operation));
}

static void retired(struct observer *observer, struct operation *operation)
{
    if (observer->world->end == WORLD_GOES_ON)
        update(CONTAINER_OF(observer, struct record, observer), operation);
}

static void blocked(struct observer *observer, struct thread *thread)
{
    struct record *record = record_of(observer);
    if (!record)
        return;
    const struct wait *wait = &thread->wait;
    struct record_wait added = {.thread = thread_index(record, thread),
                                .count = wait->count,
                                .site = wait->site,
                                .mode = wait->mode,
                                .poll = wait->poll,
                                .first_operand = (int)record->numbers->len};
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        int operand = operation_index(record, wait->operations[i]);
        added.poll |= is_polling_probe(wait->operations[i]);
        if (operand >= 0) {
            append(record->numbers, &operand);
            added.operand_count++;
        }
    }
    int index = append(record->waits, &added);
    RECORD_AT(record, thread, added.thread)->latest_wait = index;
    add_event(record, EVENT_BLOCK, thread, index);
}

static void resumed(struct observer *observer, struct thread *thread)
{
    struct record *record = record_of(observer);
    if (record)
        add_event(record, EVENT_RESUME, thread, open_wait(record, thread));
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    if (choice->kind == CHOICE_BUFFER || choice->kind == CHOICE_SYNC)
        return;
    note_choice(observer);
    struct record *record = record_of(observer);
    if (!record || (choice->kind == CHOICE_WITHHOLD && choice->answer == by_default))
        return;
    bool about_wait = choice->kind == CHOICE_ANY || choice->kind == CHOICE_READY;
    struct record_choice added = {
        .kind = choice->kind,
        .thread = thread_index(record, choice->thread),
        .count = choice->count,
        .part = choice->part,
        .name = choice->name,
        .site = choice->site,
        .operation = choice->operation ? operation_index(record, choice->operation) : RECORD_NONE,
        .wait = about_wait ? open_wait(record, choice->thread) : RECORD_NONE,
        .next_operation = (int)record->operations->len,
        .answer = choice->answer,
        .by_default = by_default,
    };
    add_event(record, EVENT_CHOICE, choice->thread, append(record->choices, &added));
}

static void claim_changed(struct observer *observer, struct claim *claim)
{
    struct record *record = record_of(observer);
    if (!record)
        return;
    int index = GPOINTER_TO_INT(claim->notes[observer->note]);
    if (claim->state == CLAIM_MADE) {
        struct record_claim added = {operation_index(record, claim->operation),
                                     claim->resource->serial,
                                     claim->shared,
                                     claim->brief,
                                     claim->family,
                                     claim->purpose};
        claim->notes[observer->note] = GINT_TO_POINTER(append(record->claims, &added));
    } else if (claim->state == CLAIM_HELD) {
        add_event(record, EVENT_GRANT, claim->thread, index);
    } else if (claim->state == CLAIM_IN_VAIN) {
        struct record_claim *known = RECORD_AT(record, claim, index);
        known->shared = known->in_vain = true;
        known->family = claim->family;
    } else {
        add_event(record, EVENT_RELEASE, claim->thread, index);
    }
}

static void run_ended(struct observer *observer)
{
    for (const struct operation *operation = observer->world->operations; operation;
         operation = operation->next)
        update(CONTAINER_OF(observer, struct record, observer), operation);
}

struct record *record_new(size_t event_limit)
{
    struct record *record = g_new(struct record, 1);
    *record = (struct record){
        .observer = {.committed = committed,
                     .started = started,
                     .matched = matched,
                     .cancelled = cancelled,
                     .raised = raised,
                     .depends = depends,
                     .completed = completed,
                     .finished = finished,
                     .retired = retired,
                     .blocked = blocked,
                     .resumed = resumed,
                     .chose = chose,
                     .claim_changed = claim_changed,
                     .run_ended = run_ended},
        .threads = g_array_new(false, false, sizeof(struct record_thread)),
        .operations = g_array_new(false, false, sizeof(struct record_operation)),
        .shares = g_array_new(false, false, sizeof(struct record_share)),
        .collectives = g_array_new(false, false, sizeof(struct record_collective)),
        .waits = g_array_new(false, false, sizeof(struct record_wait)),
        .choices = g_array_new(false, false, sizeof(struct record_choice)),
        .claims = g_array_new(false, false, sizeof(struct record_claim)),
        .edges = g_array_new(false, false, sizeof(struct record_edge)),
        .events = g_array_new(false, false, sizeof(struct record_event)),
        .numbers = g_array_new(false, false, sizeof(int)),
        .event_limit = event_limit,
        .first_threads = g_array_new(false, true, sizeof(int)),
        .collective_of_serial = g_array_new(false, true, sizeof(int)),
        .indices = g_hash_table_new(NULL, NULL),
        .openers = g_hash_table_new(NULL, NULL),
    };
    return record;
}

uint64_t record_digest(const struct record *record)
{
    _Static_assert(sizeof(struct record_event) == 8, "it has no padding");
    return XXH64(record->events->data, record->events->len * sizeof(struct record_event), 0);
}

void record_free(struct record *record)
{
    if (!record)
        return;
    GArray *arrays[] = {record->threads,     record->operations,    record->shares,
                        record->collectives, record->waits,         record->choices,
                        record->claims,      record->edges,         record->events,
                        record->numbers,     record->first_threads, record->collective_of_serial};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(record->indices);
    g_hash_table_unref(record->openers);
    g_free(record);
}
