/* turns.c: feeds a process's log to the world, and waits for it in real time when it is empty. */
#include "core/sim/run.h"

#include <signal.h>
#include <string.h>

enum { NAP_MS = 1, NAP_NS = NAP_MS * 1000000 };

/* Naps without news, after which a process with threads is taken to wait outside MPI. */
enum { NAPS_UNTIL_AWAY = 20 };

static bool is_cut_short(struct run *run)
{
    const char *failure = launcher_failure(run->simulation->launcher);
    if (simulation_interruption())
        world_stop(run->world, WORLD_GAVE_UP, "interrupted by SIG%s",
                   sigabbrev_np(simulation_interruption()));
    else if (failure)
        world_stop(run->world, WORLD_FAILED, "%s", failure);
    return run->world->end != WORLD_GOES_ON;
}

static bool is_blocked(const struct process *process)
{
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state > THREAD_DUE)
            return false;
    return true;
}

/* A process that is killed while it is blocked has no turn in which its end could be noticed. */
static bool commit_casualties(struct run *run)
{
    struct launcher *launcher = run->simulation->launcher;
    bool found = false;
    int id, status;
    for (; (id = launcher_casualty(launcher, run->casualties_seen)) >= 0; run->casualties_seen++) {
        struct process *process = world_process(run->world, id);
        if (process->state == PROCESS_RUNNING && is_blocked(process) &&
            launcher_has_ended(launcher, id, &status)) {
            world_process_exited(run->world, process, status);
            found = true;
        }
    }
    return found;
}

/* Commits the process's next entry, or its end. Returns false if there is neither yet. */
static bool commit_next(struct run *run, struct process *process)
{
    struct simulation *simulation = run->simulation;
    /* In this order: once it is known to have ended, an empty log stays empty. */
    int status;
    bool ended = launcher_has_ended(simulation->launcher, process->id, &status);
    struct entry entry;
    enum lane_state state = lanes_read(simulation->lanes, process->id, &entry);
    if (state == LANE_READY)
        world_commit(run->world, process, &entry);
    else if (state == LANE_DAMAGED)
        world_process_damaged(run->world, process);
    else if (ended && !is_cut_short(run))
        world_process_exited(run->world, process, status);
    return state != LANE_EMPTY || ended;
}

static void nap(struct run *run, const struct process *process)
{
    struct simulation *simulation = run->simulation;
    int status;
    /* Output and exits come through descriptors, and entries through the doorbell. */
    if (output_flush(run->output, 0) ||
        launcher_has_ended(simulation->launcher, process->id, &status))
        return;
    if (process->finalized)
        output_flush(run->output, NAP_MS);
    else
        lanes_sleep(simulation->lanes, process->id, NAP_NS);
}

void run_take_turn(struct stepper *stepper, struct process *process)
{
    struct run *run = CONTAINER_OF(stepper, struct run, stepper);
    output_begin_turn(run->output, process);
    uint32_t tries = 0, naps = 0;
    while (process->running > 0 && run->world->end == WORLD_GOES_ON) {
        if (commit_next(run, process)) {
            tries = naps = 0;
        } else if (process->finalized || !patience_yield(&run->simulation->patience, tries++)) {
            nap(run, process);
            commit_casualties(run);
            is_cut_short(run);
            if (process->threads->len > 1 && ++naps == NAPS_UNTIL_AWAY)
                world_leave_away(run->world, process);
        }
    }
    output_end_turn(run->output);
    if (simulation_interruption())
        is_cut_short(run);
}

static bool has_away_thread(const struct process *process)
{
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state == THREAD_AWAY)
            return true;
    return false;
}

static void hear_away_threads(struct run *run)
{
    bool heard = false;
    for (guint id = 0; id < run->world->processes->len; id++) {
        struct process *process = world_process(run->world, (int)id);
        if (has_away_thread(process) && commit_next(run, process)) {
            run_take_turn(&run->stepper, process);
            heard = true;
        }
    }
    if (!heard)
        output_flush(run->output, NAP_MS);
}

void run_stalled(struct stepper *stepper)
{
    struct run *run = CONTAINER_OF(stepper, struct run, stepper);
    output_flush(run->output, 0);
    if (commit_casualties(run) || is_cut_short(run))
        return;
    if (run->world->away_threads > 0)
        hear_away_threads(run);
    else
        world_stalled(run->world);
}
