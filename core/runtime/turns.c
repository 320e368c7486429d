/* turns.c: feeds a process's log to the world, and waits for it in real time when it is empty. */
#include "core/runtime/watchdog/stall_detector.h"
#include "core/runtime/watchdog/watchdog.h"
#include "core/system/interruption.h"

enum { NAP_MS = 1, NAP_NS = NAP_MS * 1000000, LAST_TURN_US = 1000000, PATIENCE_US = 20000 };

static bool is_blocked(const struct process *process)
{
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state > THREAD_DUE)
            return false;
    return true;
}

static void commit_exit(struct live_run *run, struct process *process, int status)
{
    const struct run_setup *setup = run->setup;
    if (setup->wrapper && process->id == setup->wrapped_rank && !process->finalized &&
        !process->exit_site)
        world_stop(run->world, WORLD_GAVE_UP, "the debugger was left before rank %d had ended",
                   process->rank);
    else
        world_process_exited(run->world, process, status);
}

/* A process that is killed while it is blocked has no turn in which its end could be noticed. */
static bool commit_casualties(struct live_run *run)
{
    struct launcher *launcher = run->runtime->launcher;
    bool found = false;
    int id, status;
    for (; (id = launcher_casualty(launcher, run->casualties_seen)) >= 0; run->casualties_seen++) {
        struct process *process = world_process(run->world, id);
        bool is_waiting = process->state == PROCESS_RUNNING && is_blocked(process);
        /* Its message is on the way, so it has turns to come. */
        if (is_waiting && lanes_has_gone_ahead(run->runtime->lanes, id))
            break;
        if (is_waiting && launcher_has_ended(launcher, id, &status)) {
            if (!process_pool_evict(run, process, status))
                commit_exit(run, process, status);
            lanes_note_end(run->runtime->lanes, id);
            found = true;
        }
    }
    return found;
}

/* Commits the process's next entry, or its end. Returns false if there is neither yet. */
static bool commit_next(struct live_run *run, struct process *process)
{
    struct runtime *runtime = run->runtime;
    /* In this order: once it is known to have ended, an empty log stays empty. */
    int status;
    bool ended = launcher_has_ended(runtime->launcher, process->id, &status);
    struct entry entry;
    enum lane_state state = snapshots_play(run, process, &entry)
                                ? LANE_READY
                                : lanes_read(runtime->lanes, process->id, &entry);
    if (state == LANE_READY)
        snapshots_watch(run, process, &entry);
    if (state == LANE_READY && entry.flags & ENTRY_QUIET)
        output_skip_turn(run->output);
    if (state == LANE_ENDED) {
        launcher_rest(runtime->launcher, process->id);
        ended = launcher_has_ended(runtime->launcher, process->id, &status);
    }
    if (ended && state == LANE_EMPTY && lanes_child_called(runtime->lanes, process->id))
        world_stop(run->world, WORLD_FAILED,
                   "rank %d: a process that it made by fork() called MPI, which is not supported",
                   process->rank);
    if (ended && state != LANE_READY && process_pool_evict(run, process, status))
        return true;
    if (run->replay_cache && state == LANE_READY)
        replay_cache_watch(run->replay_cache, process, &entry);
    else if (run->replay_cache && ended)
        replay_cache_watch_exit(run->replay_cache, process, status);
    else if (state == LANE_EMPTY && ended)
        output_end_turn(run->output);
    if (state == LANE_READY && entry.type == ENTRY_PROCESS &&
        entry.process.event == PROCESS_STARTS_CHILD)
        pace_note_child(run, process);
    if (state == LANE_READY)
        world_commit(run->world, process, &entry);
    else if (state == LANE_DAMAGED)
        world_process_damaged(run->world, process);
    else if (ended && !watchdog_cuts_short(run))
        commit_exit(run, process, status);
    return state != LANE_EMPTY || ended;
}

/* Only its end is left to wait for, and that comes through a descriptor. */
static bool is_exiting(const struct live_run *run, const struct process *process)
{
    return process->finalized && !lanes_is_reused_process(run->runtime->lanes, process->id);
}

static void nap(struct live_run *run, const struct process *process)
{
    struct runtime *runtime = run->runtime;
    int status;
    /* Output and exits come through descriptors, and entries through the doorbell. */
    output_flush(run->output, 0);
    if (lanes_peek(runtime->lanes, process->id) != LANE_EMPTY || output_stream(run->output) ||
        launcher_has_ended(runtime->launcher, process->id, &status))
        return;
    if (is_exiting(run, process))
        output_flush(run->output, NAP_MS);
    else
        lanes_sleep(runtime->lanes, &process->id, 1, NAP_NS);
}

/* Once one thread waits in MPI, the others may well be waiting for it. */
static bool has_waiting_thread(const struct process *process)
{
    return process->threads->len > 1 && !process->scheduling &&
           (process_has_thread(process, THREAD_BLOCKED) || process_has_thread(process, THREAD_DUE));
}

/* Ranks that serve themselves are best left the processors. */
static bool yields_for(struct live_run *run, const struct process *process, uint32_t tries)
{
    bool needless = lanes_is_self_serving(run->runtime->lanes, process->id);
    return spin_policy_yield(&run->runtime->spin_policy, needless ? SPIN_POLICY_SPENT : tries);
}

/* A call that stops the run may return before the simulator has seen it. So that real time does
 * not decide what the rank still prints, it gets to the end of its turn, if that comes soon. */
static void outlast_turn(struct live_run *run, const struct process *process)
{
    struct runtime *runtime = run->runtime;
    int64_t deadline_us = g_get_monotonic_time() + LAST_TURN_US;
    while (!lanes_has_just_asked(runtime->lanes, process->id) && !interruption_signal() &&
           g_get_monotonic_time() < deadline_us) {
        bool ended = launcher_has_ended(runtime->launcher, process->id, &(int){0});
        struct entry entry;
        enum lane_state state = lanes_read(runtime->lanes, process->id, &entry);
        if (state == LANE_READY && entry.flags & ENTRY_QUIET) {
            output_skip_turn(run->output);
            return;
        }
        if (state == LANE_EMPTY && !ended)
            nap(run, process);
        else if (state != LANE_READY)
            return;
    }
}

static void take_turn(struct live_run *run, struct process *process)
{
    output_begin_turn(run->output, process);
    uint32_t tries = 0;
    struct stall_detector stall_detector = {0};
    while (process->running > 0 && run->world->end == WORLD_GOES_ON) {
        if (commit_next(run, process)) {
            tries = 0;
            stall_detector.since_ms = 0;
            watchdog_count_entry(run);
        } else if (has_waiting_thread(process)) {
            world_leave_away(run->world, process);
        } else if (is_exiting(run, process) || !yields_for(run, process, tries++)) {
            watchdog_wait(run, process);
            nap(run, process);
            commit_casualties(run);
            watchdog_cuts_short(run);
            if (!process->finalized && stall_detector_holds_up(run, process, &stall_detector))
                world_leave_away(run->world, process);
        }
    }
    if (run->world->end == WORLD_STOPPED && process->running > 0 && !run->replay_cache)
        outlast_turn(run, process);
    output_end_turn(run->output);
    if (process->state != PROCESS_RUNNING)
        lanes_note_end(run->runtime->lanes, process->id);
    if (interruption_signal())
        watchdog_cuts_short(run);
}

/* A thread that has been released is heard in its turn, and the others with it. */
static bool is_outside(const struct process *process)
{
    return process->state == PROCESS_RUNNING && !process_has_thread(process, THREAD_RELEASED);
}

static bool hear(struct live_run *run, struct process *process)
{
    struct runtime *runtime = run->runtime;
    bool has_news = launcher_has_ended(runtime->launcher, process->id, &(int){0}) ||
                    lanes_peek(runtime->lanes, process->id) != LANE_EMPTY;
    /* What it did after a reply that it foresaw must wait for that reply. */
    bool is_early = is_blocked(process) && lanes_has_gone_ahead(runtime->lanes, process->id);
    bool heard = has_news && !is_early && is_outside(process) && commit_next(run, process);
    if (heard)
        take_turn(run, process);
    return heard;
}

void run_take_turn(struct stepper *stepper, struct process *process)
{
    struct live_run *run = CONTAINER_OF(stepper, struct live_run, stepper);
    if (replay_cache_stands_in(run->replay_cache, process->id)) {
        replay_cache_play_turn(run->replay_cache, process);
        watchdog_count_entry(run);
    } else {
        take_turn(run, process);
    }
    /* Ranks that poll for what an outsider will send never let the world stall. */
    const GPtrArray *outsiders = run->world->outsiders;
    if (outsiders->len > 0 && run->world->end == WORLD_GOES_ON)
        hear(run, g_ptr_array_index(outsiders, run->next_outsider++ % outsiders->len));
}

static bool hear_all(struct live_run *run)
{
    const GPtrArray *outsiders = run->world->outsiders;
    bool heard = false;
    for (guint i = 0; i < outsiders->len && run->world->end == WORLD_GOES_ON; i++)
        heard |= hear(run, g_ptr_array_index(outsiders, i));
    return heard;
}

static GArray *list_outsiders(const struct world *world)
{
    GArray *ids = g_array_new(false, false, sizeof(int));
    for (guint i = 0; i < world->outsiders->len; i++) {
        const struct process *process = g_ptr_array_index(world->outsiders, i);
        bool is_back_in_order = process->scheduling && !process->has_strays &&
                                !process_has_thread(process, THREAD_AWAY);
        if (is_outside(process) && !is_back_in_order)
            g_array_append_val(ids, process->id);
    }
    return ids;
}

/* A stray may spin until a thread whose choice is put off has gone on. */
static bool may_wait_for_postponed(const struct world *world)
{
    for (guint i = 0; world->postponed.length > 0 && i < world->outsiders->len; i++) {
        const struct process *process = g_ptr_array_index(world->outsiders, i);
        if (process->has_strays)
            return true;
    }
    return false;
}

/* Returns false once no thread outside MPI can set the world moving again. */
static bool await_outsiders(struct live_run *run)
{
    g_autoptr(GArray) ids = list_outsiders(run->world);
    struct stall_detector stall_detector = {0};
    enum liveness liveness = ids->len > 0 ? LIVENESS_POSSIBLE : LIVENESS_NONE;
    int64_t patient_until_us =
        may_wait_for_postponed(run->world) ? g_get_monotonic_time() + PATIENCE_US : INT64_MAX;
    for (uint32_t tries = 0; !hear_all(run); tries++) {
        if (liveness == LIVENESS_NONE || g_get_monotonic_time() > patient_until_us)
            return false;
        if (liveness == LIVENESS_DOUBTFUL)
            world_stop(run->world, WORLD_GAVE_UP,
                       "no rank could go on for %d seconds, while other threads only slept",
                       STALL_TIMEOUT_SECONDS);
        else if (spin_policy_yield(&run->runtime->spin_policy, tries))
            continue;
        watchdog_wait(run, NULL);
        output_flush(run->output, 0);
        lanes_sleep(run->runtime->lanes, (const int *)ids->data, ids->len, NAP_NS);
        if (commit_casualties(run) || watchdog_cuts_short(run))
            break;
        liveness = stall_detector_verdict(run, &stall_detector);
    }
    return true;
}

void run_stalled(struct stepper *stepper)
{
    struct live_run *run = CONTAINER_OF(stepper, struct live_run, stepper);
    if (hear_all(run))
        return;
    output_flush(run->output, 0);
    if (!commit_casualties(run) && !watchdog_cuts_short(run) && !await_outsiders(run))
        world_stalled(run->world);
}
