#include "core/runtime/watchdog/watchdog.h"

#include "core/runtime/watchdog/remote_backtrace.h"
#include "core/system/interruption.h"

#include <string.h>

enum {
    ENTRIES_PER_LOOK = 256,
    NOTEWORTHY_SILENCE_US = 200000, /* when a run is cut short */
    NUDGE_SILENCE_US = 20000,       /* well before outside.c takes a rank to be stuck */
    NOTICE_GROWTH = 10,
    RANKS_TRACED = 8,
};

static void locate(struct live_run *run, const struct process *process, GArray *locations)
{
    const struct runtime *runtime = run->runtime;
    int pid = lanes_claimant(runtime->lanes, process->id);
    pid = pid > 0 ? pid : launcher_pid(runtime->launcher, process->id);
    const struct site *here = pid > 0 ? remote_backtrace_of(pid) : NULL;
    struct location now = process_location(process, here);
    struct location last = labelled(process_location(process, process->last_site),
                                    LABEL(RULE_RANK_OUTSIDE_MPI, last_call));
    if (here || !last.site)
        g_array_append_val(locations, now);
    if (last.site)
        g_array_append_val(locations, last);
}

/* Those that have lost their turn for keeping others waiting are as silent as the one that has it.
 */
static void report_silent(struct live_run *run, struct finding_sink *sink, const char *seconds)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    if (run->silence.awaited)
        locate(run, run->silence.awaited, locations);
    const GPtrArray *outsiders = run->world->outsiders;
    for (guint i = 0; i < outsiders->len && locations->len < 2 * RANKS_TRACED; i++)
        if (outsiders->pdata[i] != run->silence.awaited &&
            process_has_thread(outsiders->pdata[i], THREAD_AWAY))
            locate(run, outsiders->pdata[i], locations);
    if (locations->len > 0)
        sink->add(sink, FINDING(RULE_RANK_OUTSIDE_MPI, (void *)locations->data, locations->len,
                                .seconds = seconds));
}

static int64_t silent_us(const struct live_run *run)
{
    return run->silence.since_us ? g_get_monotonic_time() - run->silence.since_us : 0;
}

static void give_up(struct live_run *run, const char *reason)
{
    if (silent_us(run) < NOTEWORTHY_SILENCE_US)
        run->silence.awaited = NULL;
    report_silent(run, run->world->setup.findings, NULL);
    world_stop(run->world, WORLD_GAVE_UP, "%s", reason);
}

bool watchdog_cuts_short(struct live_run *run)
{
    const char *failure = launcher_failure(run->runtime->launcher);
    if (run->world->end != WORLD_GOES_ON)
        return true;
    int64_t deadline_us = run->setup->deadline_us;
    if (interruption_signal() || (deadline_us && interruption_is_due()))
        give_up(run, interruption_reason());
    else if (deadline_us && g_get_monotonic_time() >= deadline_us)
        give_up(run, "its time was up");
    else if (failure)
        world_stop(run->world, WORLD_FAILED, "%s", failure);
    return run->world->end != WORLD_GOES_ON;
}

void watchdog_count_entry(struct live_run *run)
{
    run->silence.since_us = 0;
    if (++run->entries % ENTRIES_PER_LOOK == 0)
        watchdog_cuts_short(run);
}

void watchdog_wait(struct live_run *run, const struct process *awaited)
{
    const struct run_setup *setup = run->setup;
    struct runtime *runtime = run->runtime;
    if (run->silence.since_us == 0 || run->silence.awaited != awaited)
        run->silence = (struct silence){g_get_monotonic_time(), awaited};
    if (awaited && silent_us(run) > NUDGE_SILENCE_US)
        lanes_nudge(runtime->lanes, awaited->id);

    double seconds = MAX(setup->notice_seconds, runtime->noticed_seconds * NOTICE_GROWTH);
    if (!setup->notices || setup->wrapper || (double)silent_us(run) < seconds * G_USEC_PER_SEC)
        return;
    runtime->noticed_seconds = seconds;
    g_autofree char *duration = g_strdup_printf("%g", seconds);
    report_silent(run, setup->notices, duration);
}
