#include "core/runtime/reuse/snapshots.h"

#include "core/runtime/launch/fork_server.h"
#include "core/runtime/live_run.h"
#include "core/runtime/reuse/holdings.h"
#include "core/runtime/reuse/rank_trace.h"
#include "core/system/interruption.h"

#include <sys/ioctl.h>

enum {
    MOST_RANKS = 256,
    MOST_SETS = 8,
    MOST_TRIES = 3,
    MOST_MISSES = 4, /* in a row; then the record itself was of an unusual run */
    FORKING_US = 5000000,
    MEMORY_LIMIT = 1 << 30,
    RECORD_LIMIT = 64 << 20, /* of a set; there it takes its snapshots, branch or not */
    /* A rank that has done less gets there about as fast from its start. */
    LEAST_WORK_US = 10000,
};

struct snapshot {
    struct fork_server server;
    GPtrArray *segments; /* each with the hash of the replies before it; or NULL */
    off_t input_position;
    int64_t bytes;
    guint last_reply; /* before which it may be taken, counted from 0 */
    int tries;

    enum { RANK_IS_LEFT_ALONE, RANK_IS_RECORDED, RANK_IS_PLAYED } role; /* in this run */
    struct reply_hash reply_hash;
    guint replies, position;
    int64_t references; /* as in struct snapshot_order */
    struct given_files given;
};

/* Ranks act on the settings, and inherit their launcher's filter, so each pair has its own. */
struct snapshot_set {
    struct settings settings;
    const struct launcher *launcher;
    bool
        has_startall; /* in some record; without one, it serves whether or not starts are steered */
    int64_t recorded_bytes; /* in this run */
    bool is_played;         /* likewise */
    int misses;
    int ranks;
    struct snapshot snapshots[];
};

struct snapshots {
    GPtrArray *sets;
    bool has_missed, are_barred;
};

static void forget(struct snapshot *snapshot)
{
    fork_server_stop(&snapshot->server);
    g_clear_pointer(&snapshot->segments, g_ptr_array_unref);
    snapshot->role = RANK_IS_LEFT_ALONE;
}

static void free_set(void *data)
{
    struct snapshot_set *set = data;
    for (int i = 0; i < set->ranks; i++)
        forget(&set->snapshots[i]);
    g_free(set);
}

struct snapshots *snapshots_new(void)
{
    struct snapshots snapshots = {g_ptr_array_new_with_free_func(free_set)};
    return g_memdup2(&snapshots, sizeof snapshots);
}

void snapshots_free(struct snapshots *snapshots)
{
    g_ptr_array_unref(snapshots->sets);
    g_free(snapshots);
}

static bool suits_snapshots(const struct live_run *run)
{
    const struct run_setup *setup = run->setup;
    const struct runtime *runtime = run->runtime;
    const struct settings *settings = &run->world->setup.settings;
    return setup->resumes && !runtime->snapshots->are_barred && setup->output &&
           !setup->output->may_join_streams && settings_simulate_system(settings) &&
           !settings->hashes_states && !settings->directed && !runtime->program->next &&
           runtime->ranks <= MOST_RANKS &&
           runtime->output_descriptors > (2 + 2 * MOST_SETS) * runtime->ranks;
}

static bool serves(const struct snapshot_set *set, struct settings settings)
{
    if (!set->has_startall)
        settings.starts_steered = set->settings.starts_steered;
    /* Padding that differs costs a set, and never soundness. */
    return memcmp(&set->settings, &settings, sizeof settings) == 0; /* NOLINT(bugprone-susp*) */
}

static struct snapshot_set *find_set(const struct live_run *run)
{
    const struct runtime *runtime = run->runtime;
    const struct settings *settings = &run->world->setup.settings;
    GPtrArray *sets = runtime->snapshots->sets;
    for (guint i = 0; i < sets->len; i++) {
        struct snapshot_set *set = sets->pdata[i];
        if (set->launcher == runtime->launcher && serves(set, *settings))
            return set;
    }
    if (sets->len == MOST_SETS)
        return NULL;
    struct snapshot_set *set = g_malloc0(sizeof *set + runtime->ranks * sizeof *set->snapshots);
    memcpy(&set->settings, settings, sizeof *settings);
    set->launcher = runtime->launcher;
    set->ranks = runtime->ranks;
    for (int i = 0; i < set->ranks; i++)
        set->snapshots[i].last_reply = G_MAXUINT;
    g_ptr_array_add(sets, set);
    return set;
}

static bool is_ready(const struct snapshot *snapshot)
{
    return snapshot->server.state == SERVER_READY;
}

static bool is_of_use(const struct snapshot *snapshot)
{
    return is_ready(snapshot) || snapshot->tries < MOST_TRIES;
}

void snapshots_begin_run(struct live_run *run)
{
    struct snapshots *snapshots = run->runtime->snapshots;
    bool is_retry = snapshots->has_missed;
    snapshots->has_missed = false;
    struct snapshot_set *set = !is_retry && suits_snapshots(run) ? find_set(run) : NULL;
    for (int i = 0; set && i < set->ranks; i++)
        if (is_of_use(&set->snapshots[i]))
            run->snapshot_set = set;
}

static struct snapshot *snapshot_of(const struct live_run *run, const struct process *process)
{
    struct snapshot_set *set = run->snapshot_set;
    return set && process->id < set->ranks ? &set->snapshots[process->id] : NULL;
}

bool snapshots_concern(const struct live_run *run, const struct process *process)
{
    const struct snapshot *snapshot = snapshot_of(run, process);
    return snapshot && is_of_use(snapshot);
}

static void miss(struct live_run *run)
{
    run->runtime->snapshots->has_missed = true;
    world_stop(run->world, WORLD_UNSATISFIED, NULL);
}

static void begin_segment(struct live_run *run, const struct process *process)
{
    struct snapshot *snapshot = snapshot_of(run, process);
    struct segment *segment = segment_new(snapshot->reply_hash);
    g_ptr_array_add(snapshot->segments, segment);
    output_copy_to(run->output, process, segment->printed);
}

static bool launch_recorded(struct live_run *run, const struct process *process,
                            struct process_launch *launch, GError **error)
{
    struct launcher *launcher = run->runtime->launcher;
    struct snapshot *snapshot = snapshot_of(run, process);
    forget(snapshot);
    snapshot->tries++;
    snapshot->server = launcher_new_server(launcher);
    if (!fork_server_open(&snapshot->server))
        return launcher_start(launcher, launch, error);
    launch->streams[FORK_SPARE] = snapshot->server.helper.its_socket;
    launch->needs_spare = true;
    snapshot->role = RANK_IS_RECORDED;
    snapshot->given = given_files_of(launch->streams);
    snapshot->segments = g_ptr_array_new_with_free_func((GDestroyNotify)segment_free);
    begin_segment(run, process);
    bool started = launcher_start(launcher, launch, error);
    fork_server_hand_over(&snapshot->server);
    return started;
}

bool snapshots_launch(struct live_run *run, const struct process *process,
                      struct process_launch *launch, GError **error)
{
    struct launcher *launcher = run->runtime->launcher;
    struct snapshot *snapshot = snapshot_of(run, process);
    if (!snapshots_concern(run, process))
        return launcher_start(launcher, launch, error);
    snapshot->reply_hash = (struct reply_hash){0};
    snapshot->replies = snapshot->position = 0;
    snapshot->references = 0;
    if (!is_ready(snapshot))
        return launch_recorded(run, process, launch, error);
    if (snapshot->input_position > 0)
        lseek(launch->streams[0], snapshot->input_position, SEEK_SET);
    if (launcher_fork_from(launcher, &snapshot->server, launch)) {
        snapshot->role = RANK_IS_PLAYED;
        run->snapshot_set->is_played = true;
    } else {
        forget(snapshot);
        miss(run);
    }
    return true;
}

/* Playing */

bool snapshots_play(struct live_run *run, const struct process *process, struct entry *entry)
{
    struct snapshot *snapshot = snapshot_of(run, process);
    if (!snapshot || snapshot->role != RANK_IS_PLAYED)
        return false;
    const struct segment *segment = snapshot->segments->pdata[snapshot->replies];
    if (snapshot->position == 0)
        output_insert(run->output, process, segment->printed);
    if (segment_read(segment, &snapshot->position, 0, run->world->setup.heap, entry))
        return true;
    miss(run);
    return false;
}

static bool take_reply(struct snapshot *snapshot, const struct reply *reply,
                       const struct heap *heap)
{
    snapshot->replies++;
    snapshot->position = 0;
    reply_hash_take_time(&snapshot->reply_hash, reply->time);
    return reply_hash_take(&snapshot->reply_hash, reply, heap, RECORD_LIMIT);
}

static void check_reply(struct live_run *run, struct snapshot *snapshot, const struct reply *reply)
{
    struct heap *heap = run->world->setup.heap;
    bool is_comparable = take_reply(snapshot, reply, heap);
    const struct segment *next = snapshot->segments->pdata[snapshot->replies];
    if (!is_comparable || !reply_hash_equals(&snapshot->reply_hash, &next->reply_hash))
        miss(run);
    reply_release(reply, heap);
}

/* Recording */

static int64_t record_bytes(const struct snapshot *snapshot)
{
    int64_t bytes = 0;
    for (guint i = 0; i < snapshot->segments->len; i++)
        bytes += (int64_t)segment_bytes(snapshot->segments->pdata[i]);
    return bytes;
}

static int64_t bytes_held(const struct snapshots *snapshots)
{
    int64_t bytes = 0;
    for (guint i = 0; i < snapshots->sets->len; i++) {
        const struct snapshot_set *set = snapshots->sets->pdata[i];
        for (int rank = 0; rank < set->ranks; rank++)
            bytes += is_ready(&set->snapshots[rank]) ? set->snapshots[rank].bytes : 0;
    }
    return bytes;
}

/* The next try is one reply earlier, and the last at the first reply. */
static void step_back(struct live_run *run, const struct process *process)
{
    struct snapshot *snapshot = snapshot_of(run, process);
    output_copy_to(run->output, process, NULL);
    guint reply = snapshot->segments->len - 1;
    snapshot->last_reply = reply > 0 && snapshot->tries == 1 ? reply - 1 : 0;
    if (reply == 0)
        snapshot->tries = MOST_TRIES;
    forget(snapshot);
}

void snapshots_watch(struct live_run *run, const struct process *process, const struct entry *entry)
{
    struct snapshot *snapshot = snapshot_of(run, process);
    if (!snapshot || snapshot->role != RANK_IS_RECORDED)
        return;
    struct snapshot_set *set = run->snapshot_set;
    if (entry->type == ENTRY_STARTALL) {
        set->has_startall = true;
        set->settings.starts_steered = run->world->setup.settings.starts_steered;
    }
    snapshot->references -= entry->payload.bytes > PAYLOAD_INLINE_BYTES;
    set->recorded_bytes += (int64_t)(sizeof *entry + entry->payload.bytes);
    if (process_reaches_out(process) || entry->type == ENTRY_CONNECTION ||
        entry->type == ENTRY_PROCESS || set->recorded_bytes > 2L * RECORD_LIMIT ||
        !segment_add(snapshot->segments->pdata[snapshot->replies], entry, 0, run->world->setup.heap,
                     RECORD_LIMIT))
        step_back(run, process);
}

/* -1 if it has read from a pipe, where no later run could take up. */
static off_t input_position(const struct run_setup *setup)
{
    off_t position = setup->input < 0 ? 0 : lseek(setup->input, 0, SEEK_CUR);
    int unread;
    if (position < 0 && setup->input_fed && ioctl(setup->input, FIONREAD, &unread) == 0 &&
        unread == *setup->input_fed)
        return 0;
    return position;
}

/* Returns the number of the rank's socket, or 0 if it can have no snapshot here. */
static int inspect(struct live_run *run, const struct process *process, int pid)
{
    const uint32_t unrepeatable = IMPURITY_READS_REAL_CLOCK | IMPURITY_CALIBRATES;
    struct runtime *runtime = run->runtime;
    struct snapshot *snapshot = snapshot_of(run, process);
    snapshot->input_position = process->id == 0 ? input_position(run->setup) : 0;
    snapshot->bytes = holdings_private_bytes(pid) + record_bytes(snapshot);
    bool is_fit = snapshot->input_position >= 0 && !process_reaches_out(process) &&
                  output_copies_are_whole(run->output) &&
                  bytes_held(runtime->snapshots) + snapshot->bytes <= MEMORY_LIMIT &&
                  !(lanes_impurities(runtime->lanes, process->id) & unrepeatable) &&
                  supervisor_has_only_read(runtime->supervisor);
    return is_fit ? holdings_spare_descriptor(pid, &snapshot->given) : 0;
}

static bool reply_after_snapshot(struct live_run *run, const struct thread *thread,
                                 const struct reply *reply)
{
    struct runtime *runtime = run->runtime;
    const struct process *process = thread->process;
    struct snapshot *snapshot = snapshot_of(run, process);
    int pid = lanes_claimant(runtime->lanes, process->id);
    /* Below a script, the rank is not all that a run of it starts. */
    bool is_worth_it = pid > 0 && pid == launcher_await_pid(runtime->launcher, process->id) &&
                       holdings_processor_us(pid) >= LEAST_WORK_US;
    if (!is_worth_it)
        snapshot->tries = MOST_TRIES;
    int socket = is_worth_it ? inspect(run, process, pid) : 0;
    lanes_order_snapshot(runtime->lanes, process->id,
                         (struct snapshot_order){socket, snapshot->references});
    output_copy_to(run->output, process, NULL);
    bool is_sent = lanes_reply(runtime->lanes, thread, reply);
    int64_t deadline_us = g_get_monotonic_time() + FORKING_US;
    while (socket != 0 && snapshot->server.state == SERVER_STARTING && !interruption_is_due() &&
           g_get_monotonic_time() < deadline_us)
        events_await(&runtime->events);
    if (is_ready(snapshot))
        snapshot->role = RANK_IS_LEFT_ALONE;
    else
        step_back(run, process);
    return is_sent;
}

bool snapshots_reply(struct live_run *run, const struct thread *thread, const struct reply *reply)
{
    struct snapshot *snapshot = snapshot_of(run, thread->process);
    struct heap *heap = run->world->setup.heap;
    if (snapshot && snapshot->role == RANK_IS_PLAYED) {
        if (snapshot->replies + 1 < snapshot->segments->len) {
            check_reply(run, snapshot, reply);
            return true;
        }
        snapshot->role = RANK_IS_LEFT_ALONE;
    } else if (snapshot && snapshot->role == RANK_IS_RECORDED) {
        if (run->world->has_branched || snapshot->replies == snapshot->last_reply ||
            run->snapshot_set->recorded_bytes > RECORD_LIMIT || !take_reply(snapshot, reply, heap))
            return reply_after_snapshot(run, thread, reply);
        snapshot->references += reply_references(reply, heap);
        begin_segment(run, thread->process);
    }
    return lanes_reply(run->runtime->lanes, thread, reply);
}

static void end_run_of_set(struct live_run *run, struct snapshot_set *set)
{
    set->misses = run->runtime->snapshots->has_missed ? set->misses + 1 : 0;
    for (int i = 0; i < set->ranks; i++) {
        struct snapshot *snapshot = &set->snapshots[i];
        if (snapshot->role == RANK_IS_RECORDED)
            output_copy_to(run->output, world_process(run->world, i), NULL);
        if (snapshot->role == RANK_IS_RECORDED || set->misses == MOST_MISSES)
            forget(snapshot);
        snapshot->role = RANK_IS_LEFT_ALONE;
    }
    set->misses %= MOST_MISSES;
    set->recorded_bytes = 0;
    set->is_played = false;
}

bool snapshots_end_run(struct live_run *run)
{
    struct snapshots *snapshots = run->runtime->snapshots;
    const struct lanes *lanes = run->runtime->lanes;
    struct snapshot_set *set = run->snapshot_set;
    if (!set)
        return true;
    /* What one rank has done to another directly is in neither's record. */
    for (int id = 0; id < lanes_count(lanes); id++)
        snapshots->are_barred |= (lanes_impurities(lanes, id) & IMPURITY_REACHES_RANK) != 0;
    snapshots->has_missed |= snapshots->are_barred && set->is_played;
    end_run_of_set(run, set);
    if (snapshots->are_barred)
        g_ptr_array_set_size(snapshots->sets, 0);
    return !snapshots->has_missed;
}
