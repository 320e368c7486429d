/* The lanes of a timeline, its output, and its beginning and end. */
#include "checker/timeline/timeline.h"

#include "checker/timeline/account.h"
#include "checker/timeline/bars.h"
#include "checker/timeline/excerpt.h"
#include "core/world/order/wait_graph.h"

#include <string.h>

enum { LONGEST_OUTPUT = 160, MOST_OUTPUT_OF_A_TURN = 1 << 16, AWAITED_SHOWN = 8 };
enum { LOG_EVENTS = 1 << 21 };

static char *lane_name(struct rank_id id, int thread)
{
    g_autoptr(GArray) one = ranks_new();
    ranks_add(one, id);
    GString *name = g_string_new(NULL);
    ranks_describe(one, name);
    if (thread > 0)
        g_string_append_printf(name, ", thread %d", thread);
    return g_string_free(name, false);
}

int timeline_lane_of(struct timeline *timeline, const struct process *process, int thread)
{
    const struct thread *key = process_thread(process, thread);
    void *known;
    if (g_hash_table_lookup_extended(timeline->lane_of_thread, key, NULL, &known))
        return GPOINTER_TO_INT(known);

    struct track *lane = g_new(struct track, 1);
    struct rank_id id = {process->job->index, process->rank};
    *lane = (struct track){.id = id,
                           .process = process->id,
                           .thread = thread,
                           .name = lane_name(id, thread),
                           .latest = MOMENT_NONE,
                           .open_call = MOMENT_NONE,
                           .last_moment = MOMENT_NONE,
                           .stack = bars_stack_new(),
                           .released = MOMENT_NONE,
                           .printed = {g_string_new(NULL), g_string_new(NULL)}};
    /* A spawned rank or a further thread begins no earlier than what has happened so far. */
    const struct moment *last = excerpt_at(timeline->excerpt, excerpt_total(timeline->excerpt) - 1);
    if (last && (id.job > 0 || thread > 0))
        lane->column = last->column;
    g_hash_table_insert(timeline->lane_of_thread, (void *)key,
                        GINT_TO_POINTER(timeline->lanes->len));
    g_ptr_array_add(timeline->lanes, lane);
    return (int)timeline->lanes->len - 1;
}

static void lane_free(void *data)
{
    struct track *lane = data;
    g_free(lane->name);
    g_array_unref(lane->stack);
    g_queue_clear(&lane->kept);
    g_string_free(lane->printed[0], true);
    g_string_free(lane->printed[1], true);
    g_free(lane);
}

struct timeline_communicator *timeline_communicator(struct timeline *timeline, uint64_t context)
{
    struct timeline_communicator *known =
        g_hash_table_lookup(timeline->communicator_of_context, &context);
    if (!known) {
        known = g_new0(struct timeline_communicator, 1);
        known->index = (int)timeline->communicators->len;
        g_ptr_array_add(timeline->communicators, known);
        g_hash_table_insert(timeline->communicator_of_context, g_memdup2(&context, sizeof context),
                            known);
    }
    return known;
}

static void communicator_free(void *data)
{
    g_free(((struct timeline_communicator *)data)->name);
    g_free(data);
}

struct moment timeline_draft(struct timeline *timeline, enum moment_kind kind,
                             const struct thread *thread, const struct site *site)
{
    int lane = timeline_lane_of(timeline, thread->process, thread->index);
    int64_t column = timeline_lane(timeline, lane)->column;
    return (struct moment){.kind = kind,
                           .lane = lane,
                           .peer = MOMENT_NONE,
                           .communicator = MOMENT_NONE,
                           .site = site,
                           .time = thread->clock,
                           .end_time = thread->clock,
                           .column = column,
                           .end_column = column,
                           .call = MOMENT_NONE,
                           .partner = MOMENT_NONE,
                           .ended = MOMENT_NONE};
}

int64_t timeline_append(struct timeline *timeline, struct moment *moment)
{
    int64_t number = excerpt_append(timeline->excerpt, moment);
    timeline_lane(timeline, moment->lane)->last_moment = number;
    /* A finding at the end of the run, such as a leak, may be about any line. */
    if (g_hash_table_add(timeline->seen_sites, (void *)moment->site))
        excerpt_keep(timeline->excerpt, false);
    return number;
}

static void add_output_line(struct timeline *timeline, const struct process *process,
                            const char *line, size_t bytes)
{
    struct moment moment =
        timeline_draft(timeline, MOMENT_OUTPUT, process_thread(process, 0), NULL);
    const struct moment *call =
        excerpt_at(timeline->excerpt, timeline_lane(timeline, moment.lane)->latest);
    if (call && call->flags & MOMENT_UNRETURNED)
        moment.column = moment.end_column = call->column;
    moment.text = g_strdup_printf("has printed \"%.*s\"", (int)MIN(bytes, LONGEST_OUTPUT), line);
    timeline_append(timeline, &moment);
}

static GString *printed_by(struct timeline *timeline, const struct process *process, int stream)
{
    return timeline_lane(timeline, timeline_lane_of(timeline, process, 0))->printed[stream - 1];
}

static void note_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    struct timeline *timeline = CONTAINER_OF(sink, struct timeline, output_sink);
    if (timeline->output)
        timeline->output->write(timeline->output, process, stream, data, bytes);

    GString *printed = printed_by(timeline, process, stream);
    for (size_t i = 0; i < bytes && printed->len < MOST_OUTPUT_OF_A_TURN; i++)
        if (data[i])
            g_string_append_c(printed, data[i]);
}

/* Shows the whole lines that the process has printed, and if it is `last`, the rest too. */
static void show_output(struct timeline *timeline, const struct process *process, bool last)
{
    for (int stream = 1; stream <= 2; stream++) {
        GString *printed = printed_by(timeline, process, stream);
        const char *line = printed->str, *end;
        for (; (end = strchr(line, '\n')); line = end + 1)
            add_output_line(timeline, process, line, (size_t)(end - line));
        if (*line && (last || printed->len == MOST_OUTPUT_OF_A_TURN)) {
            add_output_line(timeline, process, line, strlen(line));
            line += strlen(line);
        }
        g_string_erase(printed, 0, line - printed->str);
    }
}

static void end_turn(struct output_sink *sink, const struct process *process)
{
    show_output(CONTAINER_OF(sink, struct timeline, output_sink), process, false);
}

static void process_ended(struct observer *observer, const struct process *process)
{
    struct timeline *timeline = timeline_of(observer);
    for (int index = 0; index < (int)process->threads->len; index++)
        bars_end(timeline, process_thread(process, index));
    show_output(timeline, process, true);
    struct moment moment = timeline_draft(timeline, MOMENT_EXIT, process_thread(process, 0), NULL);
    timeline_append(timeline, &moment);
}

static void note_awaiting(struct timeline *timeline, const struct thread *thread)
{
    const struct world *world = timeline->observer.world;
    const struct wait *wait = &thread->wait;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int));
    for (uint32_t i = 0; i < wait->operation_count && ids->len < AWAITED_SHOWN; i++) {
        const struct operation *operation = wait->operations[i];
        bool pending = !operation->done || operation->result.flags & COMPLETION_NOTHING;
        if (pending && operation->class->awaited)
            operation->class->awaited(world, operation, ids);
    }
    for (guint i = 0; i < MIN(ids->len, AWAITED_SHOWN); i++) {
        struct awaiting edge = {
            timeline_lane_of(timeline, thread->process, thread->index),
            timeline_lane_of(timeline, world_process(world, g_array_index(ids, int, i)), 0)};
        g_array_append_val(timeline->awaiting, edge);
    }
}

static void mark_causes(struct timeline *timeline)
{
    struct wait_graph awaited_by;
    wait_graph_init(&awaited_by, (int)timeline->lanes->len);
    for (guint i = 0; i < timeline->awaiting->len; i++) {
        const struct awaiting *edge = &g_array_index(timeline->awaiting, struct awaiting, i);
        wait_graph_add_edge(&awaited_by, edge->to, edge->from);
    }
    wait_graph_find_cycles(&awaited_by);
    for (int i = 0; i < (int)timeline->lanes->len; i++)
        timeline_lane(timeline, i)->is_cause = wait_graph_node(&awaited_by, i)->leads_to_cycle;
    wait_graph_clear(&awaited_by);
}

static void run_ended(struct observer *observer)
{
    struct timeline *timeline = timeline_of(observer);
    const struct world *world = observer->world;
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        for (int index = 0; index < (int)process->threads->len; index++) {
            bars_end(timeline, process_thread(process, index));
            timeline->has_threads |= index > 0 || process->helpers_may_call;
            if (world->end == WORLD_DEADLOCKED && process_thread(process, index)->wait.active)
                note_awaiting(timeline, process_thread(process, index));
        }
    }
    timeline->end = world->end;
    timeline->has_read_clock = world->has_read_clock;
    mark_causes(timeline);
    account_note_end(timeline->account, world);
}

static guint traffic_hash(const void *data)
{
    const struct traffic *traffic = data;
    return (guint)traffic->from * 65599 + (guint)traffic->to;
}

static gboolean traffic_equal(const void *a, const void *b)
{
    const struct traffic *one = a, *other = b;
    return one->from == other->from && one->to == other->to;
}

struct timeline *timeline_new(struct run_setup *setup)
{
    struct timeline *timeline = g_new(struct timeline, 1);
    *timeline = (struct timeline){
        .lanes = g_ptr_array_new_with_free_func(lane_free),
        .communicators = g_ptr_array_new_with_free_func(communicator_free),
        .traffic = g_ptr_array_new_with_free_func(g_free),
        .awaiting = g_array_new(false, false, sizeof(struct awaiting)),
        .account = account_new(),
        .event_log = log_new(LOG_EVENTS),
        .observer = {.process_ended = process_ended, .run_ended = run_ended},
        .output_sink = {note_output, setup->output && setup->output->may_join_streams, end_turn},
        .output = setup->output,
        .worst = SEVERITIES,
        .excerpt = excerpt_new(),
        .lane_of_thread = g_hash_table_new(NULL, NULL),
        .communicator_of_context = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .traffic_of_pair = g_hash_table_new(traffic_hash, traffic_equal),
        .seen_sites = g_hash_table_new(NULL, NULL),
        .seen_faults = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    timeline_watch_calls(&timeline->observer);
    timeline_watch_objects(&timeline->observer);
    timeline_watch_choices(&timeline->observer);
    timeline_watch_findings(timeline, &setup->world);
    world_setup_add_observer(&setup->world, &timeline->event_log->observer);
    world_setup_add_observer(&setup->world, &timeline->observer);
    setup->world.settings.shown = true;
    setup->output = &timeline->output_sink;
    return timeline;
}

static int compare_lanes(const void *a, const void *b)
{
    const struct track *one = *(struct track *const *)a, *other = *(struct track *const *)b;
    return one->process != other->process ? one->process - other->process
                                          : one->thread - other->thread;
}

static void order_lanes(const GPtrArray *lanes)
{
    g_autofree struct track **sorted = g_memdup2(lanes->pdata, lanes->len * sizeof *sorted);
    if (sorted)
        qsort(sorted, lanes->len, sizeof *sorted, compare_lanes);
    for (guint i = 0; i < lanes->len; i++)
        sorted[i]->position = (int)i;
}

static void name_communicator(struct timeline_communicator *communicator)
{
    const struct site *site = communicator->made_at;
    if (communicator->name || !site || g_str_has_prefix(site->call, "MPI_Init"))
        return;
    g_autofree char *place = site_describe(site);
    const char *owner = g_str_has_prefix(site->call, "MPI_Win_")    ? "window"
                        : g_str_has_prefix(site->call, "MPI_File_") ? "file"
                                                                    : "communicator";
    communicator->name = g_strdup_printf("the %s from %s", owner, place);
}

void timeline_close(struct timeline *timeline)
{
    if (!timeline->excerpt)
        return;
    timeline->total = excerpt_total(timeline->excerpt);
    timeline->has_gaps = timeline->total > EXCERPT_CHUNK * EXCERPT_CHUNKS;
    timeline->moments = excerpt_close(g_steal_pointer(&timeline->excerpt));
    order_lanes(timeline->lanes);
    for (guint i = 0; i < timeline->communicators->len; i++)
        name_communicator(timeline->communicators->pdata[i]);
}

void timeline_free(struct timeline *timeline)
{
    timeline_close(timeline);
    g_hash_table_unref(timeline->lane_of_thread);
    g_hash_table_unref(timeline->communicator_of_context);
    g_hash_table_unref(timeline->traffic_of_pair);
    g_hash_table_unref(timeline->seen_sites);
    g_hash_table_unref(timeline->seen_faults);
    g_ptr_array_unref(timeline->lanes);
    g_ptr_array_unref(timeline->communicators);
    g_ptr_array_unref(timeline->traffic);
    g_array_unref(timeline->moments);
    g_array_unref(timeline->awaiting);
    account_free(timeline->account);
    log_free(timeline->event_log);
    g_free(timeline);
}
