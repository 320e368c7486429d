#include "core/world/engine/threads.h"

#include "core/world/engine/resource.h"
#include "core/world/engine/turn.h"

enum { KEPT_SIGNALS = 64, MOST_NEW_THREADS = 1 << 12, TEXT_LIMIT = 256 };

/* Threads that only sleep and wake are given up after so many alarms with nothing else between.
 * Where the thread level forbids them to call MPI, the others are deadlocked much sooner. */
enum { HOPELESS_ALARMS = 1 << 10, DOUBTFUL_ALARMS = 1 << 15, DOUBTFUL_SECONDS = 30 };
enum { IMPATIENT_ALARMS = 3 };

struct raised_signal {
    uint32_t tick;
    struct signal signal;
};

struct thread_notes {
    struct raised_signal raised[KEPT_SIGNALS]; /* the latest, in a ring */
    uint32_t raised_count;
    struct stuck_thread stuck;
    struct entry *kept;
};

struct scheduling {
    struct process *process;
    GQueue due; /* NULL stands for the alarm */
    struct timer alarm, serving;
    struct thread *alarmed; /* NULL while no alarm is set */
    bool may_call_mpi;
    uint64_t seen_progress, alarms_in_vain;
    vtime in_vain_since;
    uint64_t asked_why; /* the world's progress then, plus 1 */
    GPtrArray *notes;   /* by thread; each is made when first needed */
    GHashTable *resources;
};

static void notes_free(void *pointer)
{
    struct thread_notes *notes = pointer;
    if (!notes)
        return;
    for (int i = 0; i < KEPT_SIGNALS; i++)
        signal_clear(&notes->raised[i].signal);
    g_free(notes->stuck.what);
    g_free(notes->kept);
    g_free(notes);
}

static struct thread_notes *notes_of(const struct thread *thread)
{
    GPtrArray *notes = thread->process->scheduling->notes;
    if ((guint)thread->index >= notes->len)
        g_ptr_array_set_size(notes, thread->index + 1);
    if (!notes->pdata[thread->index])
        notes->pdata[thread->index] = g_new0(struct thread_notes, 1);
    return notes->pdata[thread->index];
}

struct entry **threads_kept_entry(const struct thread *thread)
{
    return &notes_of(thread)->kept;
}

void threads_destroy(struct process *process)
{
    struct scheduling *scheduling = process->scheduling;
    if (!scheduling)
        return;
    g_queue_clear(&scheduling->due);
    g_ptr_array_unref(scheduling->notes);
    g_hash_table_unref(scheduling->resources);
    g_free(scheduling);
}

static struct thread *find_active(const struct process *process)
{
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state > THREAD_DUE)
            return process_thread(process, (int)i);
    return NULL;
}

static void step_outside(struct world *world, struct thread *thread)
{
    thread_block(world, thread);
    thread->is_outside = true;
}

static struct thread *add_outside_thread(struct world *world, struct process *process)
{
    struct thread *thread = thread_new(world, process);
    step_outside(world, thread);
    return thread;
}

bool threads_is_told_of(const struct entry *entry)
{
    return entry->type == ENTRY_THREAD_STEP && (entry->thread_step.kind == THREAD_STEP_ALARM ||
                                                entry->thread_step.kind == THREAD_STEP_RAISE);
}

struct thread *threads_author(struct world *world, struct process *process,
                              const struct entry *entry)
{
    if (entry->thread >= MIN(process->threads->len + MOST_NEW_THREADS, WORLD_THREAD_LIMIT))
        return NULL;
    while (entry->thread >= process->threads->len)
        add_outside_thread(world, process);
    struct thread *thread = process_thread(process, (int)entry->thread);
    if (thread->is_outside && !threads_is_told_of(entry)) {
        struct thread *before = find_active(process);
        thread->is_outside = false;
        thread_run(world, thread);
        if (before)
            step_outside(world, before);
    }
    return thread;
}

static void wake_outside(struct world *world, struct thread *thread, enum reply_cause cause)
{
    thread->is_outside = false;
    thread->clock = larger(thread->clock, world->now);
    thread->reply.cause = cause;
    thread_release(world, thread);
}

static void serve(struct world *world, struct timer *timer)
{
    struct scheduling *scheduling = CONTAINER_OF(timer, struct scheduling, serving);
    struct process *process = scheduling->process;
    while (scheduling->due.length > 0 && process->state == PROCESS_RUNNING && !world->draining &&
           !find_active(process)) {
        struct thread *thread = g_queue_pop_head(&scheduling->due);
        if (thread) {
            thread->clock = larger(thread->clock, world->now);
            thread_release(world, thread);
        } else if (scheduling->alarmed->is_outside) {
            wake_outside(world, scheduling->alarmed, REPLY_RINGS);
        }
    }
}

void threads_note_block(struct world *world, struct process *process)
{
    struct scheduling *scheduling = process->scheduling;
    if (scheduling->due.length > 0 && scheduling->serving.position == 0)
        thread_set_release_timer(world, process, &scheduling->serving);
}

static void queue_reply(struct world *world, struct timer *timer)
{
    struct thread *thread = CONTAINER_OF(timer, struct thread, turn);
    g_queue_push_tail(&thread->process->scheduling->due, thread);
    threads_note_block(world, thread->process);
}

static bool is_alone(const struct thread *thread)
{
    const struct process *process = thread->process;
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i) != thread &&
            !process_thread(process, (int)i)->is_outside)
            return false;
    return !process->scheduling->alarmed && !process->outsider;
}

void threads_resume(struct world *world, struct thread *thread, bool may_run_ahead)
{
    if (may_run_ahead && is_alone(thread)) {
        thread_release(world, thread);
        return;
    }
    thread->state = THREAD_DUE;
    thread->turn.fire = queue_reply;
    world_schedule(world, &thread->turn, thread->clock);
}

void threads_note_reply(struct world *world, struct process *process)
{
    struct scheduling *scheduling = process->scheduling;
    if (!scheduling->alarmed)
        return;
    scheduling->alarmed = NULL;
    timers_unset(&world->timers, &scheduling->alarm);
    g_queue_remove(&scheduling->due, NULL);
}

/* Whether nothing but alarms has happened for so long, or can happen. */
static bool all_doze(const struct world *world, uint64_t alarms, bool are_hopeless)
{
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        const struct scheduling *scheduling = process->scheduling;
        if (process->state != PROCESS_RUNNING)
            continue;
        bool dozes = scheduling && scheduling->seen_progress == world->progress &&
                     scheduling->alarms_in_vain >= alarms / 2 &&
                     !(are_hopeless && scheduling->may_call_mpi);
        if (!dozes && (find_active(process) || process_has_thread(process, THREAD_DUE) ||
                       (scheduling && scheduling->alarmed)))
            return false;
    }
    return world->now > world->latest && world->postponed.length == 0;
}

static void ring(struct world *world, struct timer *timer)
{
    struct scheduling *scheduling = CONTAINER_OF(timer, struct scheduling, alarm);
    if (scheduling->seen_progress != world->progress) {
        scheduling->seen_progress = world->progress;
        scheduling->alarms_in_vain = 0;
        scheduling->in_vain_since = world->now;
    }
    uint64_t alarms = ++scheduling->alarms_in_vain;
    /* It may wait for a thread whose choice is put off, as for the holder of Python's lock. */
    if (alarms >= IMPATIENT_ALARMS)
        world_lose_patience(world, scheduling->process->has_strays);
    if (alarms % HOPELESS_ALARMS == 0 && all_doze(world, HOPELESS_ALARMS, true)) {
        scheduling->alarmed = NULL;
        return;
    }
    if (alarms % DOUBTFUL_ALARMS == 0 && all_doze(world, HOPELESS_ALARMS, false) &&
        world->now - scheduling->in_vain_since > DOUBTFUL_SECONDS * VTIME_SECOND)
        world_stop(world, WORLD_GAVE_UP,
                   "no rank could go on, while threads of rank %d only slept or polled",
                   scheduling->process->rank);
    g_queue_push_tail(&scheduling->due, NULL);
    threads_note_block(world, scheduling->process);
}

static bool begin(struct thread *thread)
{
    struct process *process = thread->process;
    if (process->scheduling || process->threads->len > 1)
        return false;
    process->scheduling = g_new(struct scheduling, 1);
    *process->scheduling =
        (struct scheduling){process, .alarm.fire = ring, .serving.fire = serve,
                            .notes = g_ptr_array_new_with_free_func(notes_free),
                            .resources = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return true;
}

static void set_alarm(struct world *world, struct thread *thread, const struct thread_step *step)
{
    struct process *process = thread->process;
    struct scheduling *scheduling = process->scheduling;
    threads_note_reply(world, process);
    scheduling->may_call_mpi = step->may_call_mpi;
    process->has_strays = step->has_strays;
    process->helpers_may_call = step->has_strays && step->may_call_mpi;
    if (step->has_strays)
        process_add_outsider(world, process);
    if (step->at >= VTIME_NEVER / 4)
        return;
    scheduling->alarmed = thread;
    world_schedule(world, &scheduling->alarm, step->at);
}

static void raise_tick(struct world *world, struct thread *thread, uint32_t tick)
{
    struct thread_notes *notes = notes_of(thread);
    struct raised_signal *raised = &notes->raised[notes->raised_count++ % KEPT_SIGNALS];
    signal_clear(&raised->signal);
    *raised = (struct raised_signal){tick};
    signal_raise(world, thread, &raised->signal, EDGE_REQUIRED);
}

/* The latest up to that tick. If it has been forgotten, a later one stands for it. */
static struct signal *signal_at(const struct thread *thread, uint32_t tick)
{
    struct thread_notes *notes = notes_of(thread);
    for (uint32_t back = 1; back <= notes->raised_count; back++) {
        struct raised_signal *raised = &notes->raised[(notes->raised_count - back) % KEPT_SIGNALS];
        if (raised->tick <= tick || back == KEPT_SIGNALS)
            return &raised->signal;
    }
    return NULL;
}

static bool follow(struct world *world, struct thread *thread, const struct thread_step *step)
{
    if ((guint)step->other >= thread->process->threads->len)
        return false;
    struct signal *signal = signal_at(process_thread(thread->process, step->other), step->tick);
    if (signal)
        signal_follow(world, thread, signal);
    return true;
}

static void grant_turn(struct world *world, struct claim *claim)
{
    operation_complete(world, claim->operation, world->now);
}

static bool awaits_own_process(const struct world *world, const struct operation *operation,
                               GArray *ids)
{
    g_array_append_val(ids, operation->thread->process->id);
    return false;
}

static void destroy_turn(struct world *world, struct operation *operation)
{
    struct claim *claim = operation->detail;
    world_unschedule(world, &claim->timer);
    g_free(claim);
}

static bool ask_for_turn(struct world *world, struct thread *thread, const struct entry *entry)
{
    static const struct operation_class class = {OPERATION_OTHER, awaits_own_process, destroy_turn};
    struct operation *operation =
        entry->flags & ENTRY_THEN_WAIT ? operation_new(world, thread, entry, &class) : NULL;
    if (!operation)
        return false;
    GHashTable *resources = thread->process->scheduling->resources;
    void *key = GSIZE_TO_POINTER(entry->thread_step.object);
    if (!g_hash_table_contains(resources, key))
        g_hash_table_insert(resources, key, g_new0(struct resource, 1));
    struct claim *claim = operation->detail = g_new0(struct claim, 1);
    *claim = (struct claim){operation, .brief = true, .granted = grant_turn};
    operation->races_threads = true;
    operation_announce(world, operation);
    resource_claim(world, g_hash_table_lookup(resources, key), claim, thread->clock);
    return true;
}

static bool note_stuck(struct world *world, struct thread *thread, const struct entry *entry)
{
    const struct process *process = thread->process;
    if (entry->payload.bytes == 0 || entry->payload.bytes > TEXT_LIMIT)
        return false;
    g_auto(GStrv) words = world_read_words(world, &entry->payload);
    struct stuck_thread *stuck = &notes_of(thread)->stuck;
    g_free(stuck->what);
    *stuck = (struct stuck_thread){g_strdup(words[0]), process_site(process, entry->site),
                                   process_site(process, entry->thread_step.held_at),
                                   entry->thread_step.other, entry->thread_step.is_held};
    return true;
}

bool threads_commit_step(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct thread_step *step = &entry->thread_step;
    if (step->kind == THREAD_STEP_BEGIN)
        return begin(thread);
    if (!thread->process->scheduling || (entry->slot != 0) != (step->kind == THREAD_STEP_TURN))
        return false;
    switch (step->kind) {
    case THREAD_STEP_ALARM:
        set_alarm(world, thread, step);
        return true;
    case THREAD_STEP_IDLE:
        step_outside(world, thread);
        return true;
    case THREAD_STEP_RAISE:
        raise_tick(world, thread, step->tick);
        return true;
    case THREAD_STEP_FOLLOW:
        return follow(world, thread, step);
    case THREAD_STEP_TURN:
        return ask_for_turn(world, thread, entry);
    case THREAD_STEP_STUCK:
        return note_stuck(world, thread, entry);
    default:
        return step->kind == THREAD_STEP_UNTRIED || step->kind == THREAD_STEP_UNSEEN;
    }
}

bool threads_ask_why(struct world *world)
{
    bool has_asked = false;
    for (guint id = 0; id < world->processes->len && !world->faulted; id++) {
        struct process *process = world_process(world, (int)id);
        struct scheduling *scheduling = process->scheduling;
        if (!scheduling || process->state != PROCESS_RUNNING || find_active(process) ||
            scheduling->asked_why == world->progress + 1)
            continue;
        scheduling->asked_why = world->progress + 1;
        struct thread *outside = NULL;
        for (guint i = 0; i < process->threads->len; i++) {
            struct thread *thread = process_thread(process, (int)i);
            g_clear_pointer(&notes_of(thread)->stuck.what, g_free);
            outside = thread->is_outside ? thread : outside;
        }
        wake_outside(world, outside ? outside : add_outside_thread(world, process), REPLY_ASKS_WHY);
        has_asked = true;
    }
    return has_asked;
}

const struct stuck_thread *threads_why(const struct thread *thread)
{
    const struct stuck_thread *stuck =
        thread->process->scheduling && thread->is_outside ? &notes_of(thread)->stuck : NULL;
    return stuck && stuck->what ? stuck : NULL;
}
