#include "core/runtime/watchdog/stall_detector.h"

enum {
    LOOK_INTERVAL_MS = 4,
    /* Under a thread level that forbids it, a call of another thread is waited for only briefly. */
    FORBIDDEN_CALL_MS = 500,
    FIRST_SPIN_MS = 1000,
    LEAST_SPIN_MS = 10,
    SYSTEM_SPIN_MS = 3000,
};

/* How long a process may wait in each way before it loses its turn. Losing it too soon costs only
 * the certainty that the next run is the same. */
static const int64_t WAIT_LIMIT_MS[] = {[ACTIVITY_STUCK] = 100,
                                        [ACTIVITY_DOZING] = 2000,
                                        [ACTIVITY_BLOCKED] = 300,
                                        [ACTIVITY_BUSY] = INT64_MAX};

static int64_t now_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

/* Looks get rarer as the silence gets longer. */
static bool is_time_to_look(struct stall_detector *stall_detector)
{
    int64_t now = now_ms();
    if (stall_detector->since_ms == 0)
        *stall_detector =
            (struct stall_detector){now, now + LOOK_INTERVAL_MS, {ACTIVITY_BUSY}, now, {-1}};
    if (now < stall_detector->next_look_ms)
        return false;
    stall_detector->next_look_ms =
        now + LOOK_INTERVAL_MS + smaller((now - stall_detector->since_ms) / 8, 500);
    return true;
}

/* Returns for how long the activity has been like this. Being stuck ends at any sign of life. */
static int64_t observe(struct stall_detector *stall_detector, struct activity activity)
{
    if (activity.kind != stall_detector->last.kind ||
        (activity.kind == ACTIVITY_STUCK && activity.switches != stall_detector->last.switches))
        stall_detector->last_since_ms = now_ms();
    stall_detector->last = activity;
    return now_ms() - stall_detector->last_since_ms;
}

/* A loop on a flag looks like any other computing, so only a process whose memory others can
 * write is suspected of one, and more readily each time. A loop on a file shows as system time. */
static bool seems_to_spin(struct live_run *run, const struct process *process,
                          struct stall_detector *stall_detector, int pid)
{
    struct processor_time time = activity_processor_time(pid);
    time.system_ms += supervisor_time_ms(run->runtime->supervisor);
    if (stall_detector->time_at_start.user_ms < 0)
        stall_detector->time_at_start = time;
    int64_t user = time.user_ms - stall_detector->time_at_start.user_ms;
    int64_t system = time.system_ms - stall_detector->time_at_start.system_ms;
    if (system > SYSTEM_SPIN_MS >> run->runtime->spins_seen && system > user)
        return true;
    return user + system >= larger(FIRST_SPIN_MS >> run->runtime->spins_seen, LEAST_SPIN_MS) &&
           (process->exposures > 0 || process->shares_memory || activity_shares_memory(pid));
}

bool stall_detector_holds_up(struct live_run *run, const struct process *process,
                             struct stall_detector *stall_detector)
{
    enum { MOST_HALVINGS = 8 };
    int pid =
        is_time_to_look(stall_detector) ? lanes_claimant(run->runtime->lanes, process->id) : 0;
    if (pid <= 0)
        return false;
    struct activity activity = activity_of(pid);
    if (observe(stall_detector, activity) >= WAIT_LIMIT_MS[activity.kind])
        return activity.kind == ACTIVITY_STUCK || run->world->live_processes > 1;
    if (run->world->live_processes == 1 || !seems_to_spin(run, process, stall_detector, pid))
        return false;
    run->runtime->spins_seen = (int)smaller(run->runtime->spins_seen + 2, MOST_HALVINGS);
    return true;
}

static struct activity survey(struct live_run *run, bool also_forbidden)
{
    const GPtrArray *outsiders = run->world->outsiders;
    struct activity all = {ACTIVITY_STUCK};
    for (guint i = 0; i < outsiders->len && all.kind != ACTIVITY_BUSY; i++) {
        const struct process *process = g_ptr_array_index(outsiders, i);
        if (process->state != PROCESS_RUNNING || !(also_forbidden || process->helpers_may_call ||
                                                   process_has_thread(process, THREAD_AWAY)))
            continue;
        activity_add(&all, activity_of(lanes_claimant(run->runtime->lanes, process->id)));
    }
    /* A child may end such a wait, through shared memory or by a signal. */
    if (all.kind == ACTIVITY_STUCK && all.switches != 0)
        activity_add(&all, pace_activity_of_children(&run->pace));
    return all;
}

enum liveness stall_detector_verdict(struct live_run *run, struct stall_detector *stall_detector)
{
    if (!is_time_to_look(stall_detector))
        return LIVENESS_POSSIBLE;
    bool early = now_ms() - stall_detector->since_ms < FORBIDDEN_CALL_MS;
    if (!early && run->world->faulted)
        return LIVENESS_NONE;
    struct activity activity = survey(run, early);
    int64_t lasted = observe(stall_detector, activity);
    if (activity.kind == ACTIVITY_STUCK && lasted >= LOOK_INTERVAL_MS)
        return LIVENESS_NONE;
    bool hopeless = activity.kind == ACTIVITY_DOZING && lasted >= STALL_TIMEOUT_SECONDS * 1000L;
    return hopeless ? LIVENESS_DOUBTFUL : LIVENESS_POSSIBLE;
}

bool stall_detector_is_awake(struct world_host *host)
{
    enum { SETTLING_US = 50000 };
    struct live_run *run = CONTAINER_OF(host, struct live_run, host);
    if (run->world->outsiders->len == 0)
        return false;
    /* The threads that only poll need a moment to fall asleep. */
    g_usleep(SETTLING_US);
    return survey(run, false).kind != ACTIVITY_STUCK;
}
