#include "checker/order/state_log.h"

#include "checker/order/event_log.h"
#include "core/common/hash.h"

/* A longer message may still be being written when it is announced. */
enum { CONTENT_LIMIT = (1 << 17) - 1, WINDOW_LIMIT = 1 << 20, RANGE_LIMIT = 16 };

struct thread_record {
    int latest; /* its state, plus 1 */
    uint32_t deeds, polls;
    struct range windows[RANGE_LIMIT];
    size_t window_count;
};

/* Bytes of a window that atomic calls use as a whole. */
struct cell {
    struct interval interval;
    int index, grants;
};

static void cell_clear(void *pointer)
{
    g_free(*(struct cell **)pointer);
}

struct state_log *state_log_new(bool splits)
{
    struct state_log state_log = {
        .states = g_array_new(false, false, sizeof(struct log_state)),
        .details = g_array_new(false, false, sizeof(struct log_detail)),
        .meetings = g_array_new(false, false, sizeof(struct log_meeting)),
        .splits = splits,
        .threads = g_array_new(false, true, sizeof(struct thread_record)),
        .cells = g_array_new(false, false, sizeof(struct cell *)),
        .targets = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .latest_atomics = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(state_log.cells, cell_clear);
    return g_memdup2(&state_log, sizeof state_log);
}

void state_log_free(struct state_log *state_log)
{
    GArray *arrays[] = {state_log->states, state_log->details, state_log->meetings,
                        state_log->threads, state_log->cells};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(state_log->targets);
    g_hash_table_unref(state_log->latest_atomics);
    g_free(state_log);
}

static struct thread_record *record_of(struct state_log *state_log, int thread)
{
    if ((guint)thread >= state_log->threads->len)
        g_array_set_size(state_log->threads, (guint)thread + 1);
    return &g_array_index(state_log->threads, struct thread_record, thread);
}

static void add_state(struct state_log *state_log, int thread, const struct thread *real,
                      const struct entry *entry, const void *payload)
{
    struct thread_record *record = record_of(state_log, thread);
    record->deeds += entry->state.has_lasting_call || entry->state.has_stored;
    state_log->is_too_costly |= entry->state.is_last;
    record->window_count = MIN(entry->payload.bytes / sizeof(struct range), RANGE_LIMIT);
    memcpy(record->windows, payload, record->window_count * sizeof(struct range));
    struct log_state state = {thread,        real->count,   entry->state.hash,
                              record->deeds, record->polls, entry->state.has_lasting_call};
    record->latest = (int)g_array_append_val(state_log->states, state)->len;
}

static uint64_t content_of(const struct entry *entry, const void *payload)
{
    if (entry->payload.bytes > CONTENT_LIMIT)
        return 0;
    uint64_t fields = entry->type == ENTRY_SEND
                          ? XXH3_64bits(&entry->message.signature, sizeof entry->message.signature)
                          : XXH3_64bits(&entry->collective, sizeof entry->collective);
    return hash_mix(fields, XXH3_64bits(payload, entry->payload.bytes));
}

static void note_step(struct state_log *state_log, const struct window_step *step)
{
    state_log->has_windows = true;
    if (step->kind == STEP_TRANSFER && step->type)
        state_log->atomic = step;
    else if (step->kind == STEP_TRANSFER || step->kind == STEP_TOUCH)
        state_log->has_plain_access = true;
    state_log->has_atomic_access |= state_log->atomic != NULL;
    /* The race check orders plain accesses by all the atomic calls on a target, whatever bytes they
     * use, so each order of those has to be seen. */
    state_log->must_not_split |= state_log->has_plain_access && state_log->has_atomic_access;
}

static bool has_director(const struct world *world)
{
    for (int i = 0; world->setup.choosers[i]; i++)
        if (world->setup.choosers[i]->is_final)
            return true;
    return false;
}

void state_log_commit(struct event_log *event_log, int thread, const struct thread *real,
                      const struct entry *entry)
{
    struct state_log *state_log = event_log->state_log;
    const struct world *world = event_log->observer.world;
    const void *payload = payload_data(world->setup.heap, &entry->payload);
    state_log->atomic = NULL;
    state_log->content = 0;
    switch (entry->type) {
    case ENTRY_STATE:
        add_state(state_log, thread, real, entry, payload);
        break;
    case ENTRY_SEND:
        state_log->has_ready_sends |= entry->message.mode == SEND_READY;
        state_log->content = content_of(entry, payload);
        break;
    case ENTRY_COLLECTIVE:
        state_log->content = content_of(entry, payload);
        break;
    case ENTRY_WINDOW:
        note_step(state_log, &entry->window);
        break;
    case ENTRY_CANCEL:
        state_log->has_cancels = true;
        break;
    case ENTRY_INIT:
    case ENTRY_SESSION:
        state_log->has_more_state |= has_director(world);
        break;
    case ENTRY_PROCESS:
        state_log->has_more_state |= entry->process.event != PROCESS_READS_CLOCK;
        break;
    case ENTRY_THREAD:
    case ENTRY_EXTRA_THREADS:
    case ENTRY_CONNECTION:
    case ENTRY_FILE:
        state_log->has_more_state = true;
        break;
    default:
        break;
    }
}

static struct cell *cell_at(const struct state_log *state_log, int index)
{
    return g_array_index(state_log->cells, struct cell *, index);
}

static int cell_for(struct event_log *event_log, const struct window_step *step)
{
    struct state_log *state_log = event_log->state_log;
    uint64_t target = hash_mix(step->context, (uint64_t)step->target);
    struct intervals *cells = g_hash_table_lookup(state_log->targets, GSIZE_TO_POINTER(target));
    if (!cells)
        g_hash_table_insert(state_log->targets, GSIZE_TO_POINTER(target),
                            cells = g_new0(struct intervals, 1));
    struct interval *found = intervals_find(cells, step->range);
    struct cell *cell = found ? CONTAINER_OF(found, struct cell, interval) : g_new0(struct cell, 1);
    if (!found) {
        *cell = (struct cell){.interval.range = step->range, .index = (int)state_log->cells->len};
        g_array_append_val(state_log->cells, cell);
        intervals_add(cells, &cell->interval);
    }

    /* The world keeps the order of one origin's calls to a target, which no cause would show. */
    void *pair = GSIZE_TO_POINTER(hash_mix(target, (uint64_t)step->member));
    int before = GPOINTER_TO_INT(g_hash_table_lookup(state_log->latest_atomics, pair)) - 1;
    g_hash_table_insert(state_log->latest_atomics, pair,
                        GUINT_TO_POINTER(event_log->operations->len));
    state_log->must_not_split |=
        step->run_count != 1 || !range_covers(step->range, cell->interval.range) ||
        !range_covers(cell->interval.range, step->range) ||
        (before != LOG_NONE && LOG_AT(event_log, operation, before)->finished_in == LOG_NONE &&
         LOG_AT(state_log, detail, before)->cell != cell->index);
    return cell->index;
}

static uint64_t hash_windows(const struct event_log *event_log)
{
    const struct world *world = event_log->observer.world;
    uint64_t hash = 1;
    for (guint thread = 0; thread < event_log->threads->len; thread++) {
        const struct thread_record *record = record_of(event_log->state_log, (int)thread);
        const struct process *process =
            world_process(world, LOG_AT(event_log, thread, thread)->process);
        for (size_t i = 0; i < record->window_count; i++) {
            uint64_t bytes = (uint64_t)record->windows[i].end - (uint64_t)record->windows[i].start;
            g_autofree void *data = bytes <= WINDOW_LIMIT ? g_malloc0(bytes + 1) : NULL;
            if (!data || !world->setup.host->access(world->setup.host, process, false,
                                                    &record->windows[i], 1, data))
                return 0;
            hash += XXH3_64bits_withSeed(data, bytes, hash_mix((uint64_t)process->id, i));
        }
    }
    return hash;
}

static void note_member(struct event_log *event_log, const struct operation *operation)
{
    struct state_log *state_log = event_log->state_log;
    const struct world *world = event_log->observer.world;
    struct collective_view view = collective_view(operation);
    if (!operation->blocking || view.need != NEED_ALL)
        return;
    state_log->members = view.serial == state_log->collective ? state_log->members + 1 : 1;
    state_log->collective = view.serial;
    if ((guint)state_log->members != world->processes->len)
        return;
    for (const struct operation *each = world->operations; each; each = each->next)
        if (each->class->kind != OPERATION_COLLECTIVE ||
            collective_view(each).serial != view.serial)
            return;
    struct log_meeting meeting = {(int)event_log->operations->len - 1, hash_windows(event_log)};
    g_array_append_val(state_log->meetings, meeting);
    state_log->has_plain_access = state_log->has_atomic_access = false;
}

void state_log_start(struct event_log *event_log, int thread, const struct operation *operation)
{
    struct state_log *state_log = event_log->state_log;
    struct thread_record *record = record_of(state_log, thread);
    enum operation_kind kind = operation->class->kind;
    record->deeds += !operation->only_looks && !(kind == OPERATION_RECEIVE && operation->poll);
    struct log_detail detail = {state_log->content, record->latest - 1, LOG_NONE,
                                (int)state_log->meetings->len};
    if (state_log->splits && state_log->atomic)
        detail.cell = cell_for(event_log, state_log->atomic);
    g_array_append_val(state_log->details, detail);
    if (kind == OPERATION_COLLECTIVE && state_log->has_windows)
        note_member(event_log, operation);
}

void state_log_complete(struct state_log *state_log, int thread, const struct operation *operation)
{
    /* Only now is it known whether an atomic call has changed its target. */
    record_of(state_log, thread)->deeds += !operation->only_looks;
}

void state_log_block(struct state_log *state_log, int thread, const struct wait *wait)
{
    record_of(state_log, thread)->polls += wait->poll || wait->mode != WAIT_ALL ||
                                           wait->operations[0]->class->kind == OPERATION_RECEIVE;
}

void state_log_grant(struct state_log *state_log, int operation)
{
    int cell = LOG_AT(state_log, detail, operation)->cell;
    if (cell != LOG_NONE)
        cell_at(state_log, cell)->grants++;
}

uint64_t state_log_resource(const struct state_log *state_log, int operation,
                            const struct claim *claim)
{
    int cell = LOG_AT(state_log, detail, operation)->cell;
    return cell == LOG_NONE ? 2 * claim->resource->serial : 2 * (uint64_t)cell + 1;
}

int state_log_grants(const struct state_log *state_log, int operation)
{
    int cell = LOG_AT(state_log, detail, operation)->cell;
    return cell == LOG_NONE ? LOG_NONE : cell_at(state_log, cell)->grants;
}

const struct log_state *state_log_latest(const struct state_log *state_log, int thread)
{
    int latest = (guint)thread < state_log->threads->len
                     ? g_array_index(state_log->threads, struct thread_record, thread).latest
                     : 0;
    return latest > 0 ? LOG_AT(state_log, state, latest - 1) : NULL;
}
