/* The moments of operations and waits. */
#include "checker/timeline/bars.h"
#include "checker/timeline/excerpt.h"

#include <mpi.h>

static int64_t number_of(const struct observer *observer, const struct operation *operation)
{
    return (int64_t)GPOINTER_TO_SIZE(OBSERVER_SLOT(observer, operation)) - 1;
}

static struct moment *moment_of(struct observer *observer, const struct operation *operation)
{
    return excerpt_at(timeline_of(observer)->excerpt, number_of(observer, operation));
}

static int member_lane(struct timeline *timeline, const struct operation *operation, int member)
{
    int process = operation->communicator->processes[member];
    return timeline_lane_of(timeline, world_process(timeline->observer.world, process), 0);
}

static void count_traffic(struct timeline *timeline, int from, int to, int64_t bytes)
{
    struct traffic pair = {from, to};
    struct traffic *traffic = g_hash_table_lookup(timeline->traffic_of_pair, &pair);
    if (!traffic) {
        traffic = g_memdup2(&pair, sizeof pair);
        g_ptr_array_add(timeline->traffic, traffic);
        g_hash_table_add(timeline->traffic_of_pair, traffic);
    }
    traffic->messages++;
    traffic->bytes += bytes;
}

static void fill_message(struct timeline *timeline, struct moment *moment,
                         const struct operation *operation)
{
    moment->tag = operation->tag;
    moment->count = operation->bytes;
    moment->operation = GPOINTER_TO_UINT(OBSERVER_SLOT(&timeline->event_log->observer, operation));
    if (operation->tag == MPI_ANY_TAG)
        moment->flags |= MOMENT_ANY_TAG;
    if (moment->kind == MOMENT_RECEIVE && operation->mode == RECEIVE_PROBE)
        moment->flags |= MOMENT_PROBE;
    if (moment->kind == MOMENT_RECEIVE && operation->mode == RECEIVE_DATA)
        moment->flags |= MOMENT_HAS_ROOM;
    if (operation->peer == MPI_ANY_SOURCE) {
        moment->flags |= MOMENT_ANY_SOURCE;
        return;
    }
    int peer = communicator_peer(operation->communicator, operation->member, operation->peer);
    moment->peer = member_lane(timeline, operation, peer);
    if (moment->kind == MOMENT_SEND)
        count_traffic(timeline, moment->lane, moment->peer, moment->count);
}

static bool is_at_step(const struct timeline *timeline, const struct operation *operation,
                       enum step_kind kind)
{
    return timeline->is_at_step && timeline->step.kind == kind && operation->communicator &&
           operation->class->kind == OPERATION_OTHER &&
           (guint)timeline->step.target < (guint)operation->communicator->size;
}

static void fill_transfer(struct timeline *timeline, struct moment *moment,
                          const struct operation *operation)
{
    moment->kind = MOMENT_TRANSFER;
    moment->peer = member_lane(timeline, operation, timeline->step.target);
    moment->count = operation->bytes;
    if (timeline->step.flags & STEP_WRITES) {
        moment->flags |= MOMENT_STORES;
        count_traffic(timeline, moment->lane, moment->peer, moment->count);
    }
    if (timeline->step.flags & STEP_FETCHES) {
        moment->flags |= MOMENT_FETCHES;
        count_traffic(timeline, moment->peer, moment->lane, moment->count);
    }
}

/* A loop of polls in vain is one call: this returns it, or MOMENT_NONE. */
static int64_t repeated_poll(struct timeline *timeline, const struct moment *poll)
{
    const struct track *lane = timeline_lane(timeline, poll->lane);
    const struct moment *latest = excerpt_at(timeline->excerpt, lane->latest);
    bool repeats = latest && latest->flags & MOMENT_IN_VAIN && latest->site == poll->site &&
                   latest->peer == poll->peer && latest->tag == poll->tag;
    return repeats ? lane->latest : MOMENT_NONE;
}

static int64_t append_call(struct timeline *timeline, const struct thread *thread,
                           struct moment *moment, bool is_poll)
{
    int64_t earlier = is_poll ? repeated_poll(timeline, moment) : MOMENT_NONE;
    if (earlier == MOMENT_NONE)
        return bars_add(timeline, thread, moment);
    bars_share(timeline, thread, earlier);
    return earlier;
}

/* These need start no operation, and yet a window cannot be understood without them. */
static bool synchronises_window(const struct window_step *step)
{
    return step->kind == STEP_FLUSH || step->kind == STEP_UNLOCK || step->kind == STEP_COMPLETE;
}

/* What a thread does after a join or a lock stands to the right of the other thread's calls. */
static void follow_thread(struct timeline *timeline, const struct thread *thread, int other)
{
    if ((guint)other >= thread->process->threads->len)
        return;
    const struct track *before = timeline_track(timeline, process_thread(thread->process, other));
    struct track *lane = timeline_track(timeline, thread);
    lane->column = larger(lane->column, before->column);
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    struct timeline *timeline = timeline_of(observer);
    const struct thread *thread = process_thread(process, (int)entry->thread);
    bars_follow(timeline, thread, entry);
    if (entry->flags & ENTRY_OPENS_CALL)
        timeline_track(timeline, thread)->in_call = false;
    if (entry->type == ENTRY_THREAD_STEP && entry->thread_step.kind == THREAD_STEP_FOLLOW)
        follow_thread(timeline, thread, entry->thread_step.other);
    timeline->is_at_step = entry->type == ENTRY_WINDOW;
    if (timeline->is_at_step)
        timeline->step = entry->window;
    if (entry->type == ENTRY_FINDING ||
        (timeline->is_at_step && synchronises_window(&entry->window)))
        bars_require(timeline, thread, process_site(process, entry->site));
}

/* The bar that the thread's current MPI call already has, unless that is a message. */
static struct moment *bar_so_far(struct timeline *timeline, const struct track *lane,
                                 const struct site *site)
{
    struct moment *bar = lane->in_call ? excerpt_at(timeline->excerpt, lane->latest) : NULL;
    return bar && bar->site == site && !(bar->flags & MOMENT_BARE) && bar->kind > MOMENT_RECEIVE &&
                   bar->kind != MOMENT_CALLBACK
               ? bar
               : NULL;
}

/* A call such as MPI_Comm_spawn is several operations. They are shown as one collective, which
 * waits for every such call before it. */
static int64_t join_compound_call(struct timeline *timeline, const struct operation *operation)
{
    struct track *lane = timeline_track(timeline, operation->thread);
    struct moment *bar = bar_so_far(timeline, lane, operation->site);
    if (!bar) {
        struct moment moment =
            timeline_draft(timeline, MOMENT_OTHER, operation->thread, operation->site);
        bar = excerpt_at(timeline->excerpt, bars_add(timeline, operation->thread, &moment));
    }
    if (bar->kind != MOMENT_COLLECTIVE)
        bar->tag = MOMENT_NONE;
    if (operation->class->kind == OPERATION_COLLECTIVE)
        bar->tag = (int64_t)collective_view(operation).serial;
    bar->kind = operation->class->kind == OPERATION_FINALIZE ? MOMENT_FINALIZE : MOMENT_COLLECTIVE;
    bar->flags = (bar->flags & MOMENT_DEVIATES) | MOMENT_BLOCKING | MOMENT_COMPOUND;
    bar->peer = MOMENT_NONE;
    timeline->latest_gathering = larger(timeline->latest_gathering, lane->column - 1);
    return lane->latest;
}

static int64_t append_operation(struct timeline *timeline, const struct operation *operation)
{
    static const enum moment_kind kinds[] = {
        [OPERATION_SEND] = MOMENT_SEND,
        [OPERATION_RECEIVE] = MOMENT_RECEIVE,
        [OPERATION_COLLECTIVE] = MOMENT_COLLECTIVE,
        [OPERATION_FINALIZE] = MOMENT_FINALIZE,
        [OPERATION_OTHER] = MOMENT_OTHER,
    };
    struct moment moment =
        timeline_draft(timeline, kinds[operation->class->kind], operation->thread, operation->site);
    moment.flags = operation->blocking ? MOMENT_BLOCKING : 0;
    if (operation->communicator) {
        struct timeline_communicator *communicator =
            timeline_communicator(timeline, operation->communicator->context);
        communicator->made_at = operation->communicator->made_at;
        moment.communicator = communicator->index;
    }
    if (moment.kind == MOMENT_SEND || moment.kind == MOMENT_RECEIVE)
        fill_message(timeline, &moment, operation);
    else if (is_at_step(timeline, operation, STEP_TRANSFER))
        fill_transfer(timeline, &moment, operation);
    else if (is_at_step(timeline, operation, STEP_LOCK) && operation->site &&
             g_str_equal(operation->site->call, "MPI_Win_lock"))
        moment.peer = member_lane(timeline, operation, timeline->step.target);
    else if (moment.kind == MOMENT_COLLECTIVE)
        moment.tag = (int64_t)collective_view(operation).serial;
    else if (moment.kind == MOMENT_FINALIZE)
        timeline->latest_gathering = larger(timeline->latest_gathering, moment.column);
    return append_call(timeline, operation->thread, &moment, operation->poll);
}

static int64_t *latest_collective(struct timeline *timeline, const struct operation *operation)
{
    return &timeline_communicator(timeline, operation->communicator->context)->latest_collective;
}

/* An MPI call may wait for its turn among the rank's threads, which is no call of its own. */
static bool is_turn_of_call(const struct operation *operation)
{
    return operation->races_threads && operation->site &&
           g_str_has_prefix(operation->site->call, "MPI_");
}

static void started(struct observer *observer, const struct operation *operation)
{
    if (operation->class->kind == OPERATION_LOCAL || is_turn_of_call(operation))
        return;
    struct timeline *timeline = timeline_of(observer);
    timeline->event_log->truncated |=
        timeline->event_log->events->len >= timeline->event_log->event_limit;
    const struct track *lane = timeline_track(timeline, operation->thread);
    struct moment *so_far = bar_so_far(timeline, lane, operation->site);
    bool transfers = is_at_step(timeline, operation, STEP_TRANSFER);
    if (so_far && transfers && so_far->kind == MOMENT_OTHER)
        so_far->flags |= MOMENT_BARE; /* it has only taken its lock */
    bool compound = !transfers && (operation->internal || (operation->blocking && so_far));
    int64_t number =
        compound ? join_compound_call(timeline, operation) : append_operation(timeline, operation);
    OBSERVER_SLOT(observer, operation) = GSIZE_TO_POINTER(number + 1);
    if (operation->class->kind == OPERATION_COLLECTIVE) {
        int64_t *latest = latest_collective(timeline, operation);
        *latest = larger(*latest, lane->column - 1);
    }
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    struct moment *sent = moment_of(observer, send), *taken = moment_of(observer, receive);
    if (taken && taken->flags & MOMENT_COMPOUND)
        return;
    struct timeline *timeline = timeline_of(observer);
    struct moment match = timeline_draft(timeline, MOMENT_MATCH, receive->thread, receive->site);
    match.peer = timeline_lane_of(timeline, send->thread->process, send->thread->index);
    match.tag = send->tag;
    match.count = send->bytes;
    match.call = number_of(observer, receive);
    match.partner = number_of(observer, send);
    match.time = match.end_time = larger(observer->world->now, match.time);

    if (taken) {
        taken->operation = GPOINTER_TO_UINT(OBSERVER_SLOT(&timeline->event_log->observer, receive));
        taken->partner = match.partner;
        taken->flags |= MOMENT_MATCHED;
    }
    if (sent && receive->mode != RECEIVE_PROBE) {
        sent->partner = match.call;
        sent->flags |= MOMENT_MATCHED;
    }
    if (sent)
        match.column = match.end_column = larger(match.column, sent->end_column);
    timeline_append(timeline, &match);
}

/* A blocking call is an operation and a wait with one site, and gets one bar. */
static void blocked(struct observer *observer, const struct thread *thread)
{
    struct timeline *timeline = timeline_of(observer);
    const struct wait *wait = &thread->wait;
    struct track *lane = timeline_track(timeline, thread);
    const struct operation *last = wait->operations[wait->operation_count - 1];
    if (is_turn_of_call(last)) {
        lane->open_call = MOMENT_NONE;
    } else if (bar_so_far(timeline, lane, wait->site) ||
               (last->site == wait->site && number_of(observer, last) == lane->latest)) {
        lane->open_call = lane->latest;
    } else {
        struct moment moment = timeline_draft(timeline, MOMENT_WAIT, thread, wait->site);
        moment.count = wait->operation_count;
        lane->open_call = append_call(timeline, thread, &moment, wait->poll);
    }
    struct moment *call = excerpt_at(timeline->excerpt, lane->open_call);
    if (!call)
        return;
    call->flags |= MOMENT_UNRETURNED;
    struct moment *early = excerpt_at(timeline->excerpt, call->ended);
    if (early && early->kind == MOMENT_RETURN && early->call == lane->open_call)
        early->kind = MOMENT_VOID;
}

/* The column of the last thing that the operation had to wait for. */
static int64_t awaited_column(struct observer *observer, const struct operation *operation)
{
    struct timeline *timeline = timeline_of(observer);
    struct moment *moment = moment_of(observer, operation);
    if (!moment)
        return 0;
    if (operation->class->kind == OPERATION_COLLECTIVE)
        return *latest_collective(timeline, operation);
    if (moment->kind == MOMENT_FINALIZE || moment->flags & MOMENT_COMPOUND)
        return timeline->latest_gathering;
    if (moment->kind == MOMENT_SEND && !operation->buffered)
        moment->flags |= MOMENT_SYNCHRONOUS;
    const struct moment *partner = excerpt_at(timeline->excerpt, moment->partner);
    bool waited = moment->kind == MOMENT_RECEIVE || moment->flags & MOMENT_SYNCHRONOUS;
    return partner && waited ? partner->column + (moment->kind == MOMENT_RECEIVE) : 0;
}

static void note_outcome(struct moment *call, const struct wait *wait)
{
    int64_t completed = 0;
    for (uint32_t i = 0; i < wait->operation_count; i++)
        completed += wait->operations[i]->wanted &&
                     !(wait->operations[i]->result.flags & COMPLETION_NOTHING);
    if (completed == 0) {
        call->count = call->flags & MOMENT_IN_VAIN ? call->count + 1 : 1;
        call->flags |= MOMENT_IN_VAIN;
    } else if (call->flags & MOMENT_IN_VAIN || call->kind == MOMENT_WAIT) {
        call->count = call->kind == MOMENT_WAIT ? completed : 0;
        call->flags &= ~MOMENT_IN_VAIN;
    }
}

static void resumed(struct observer *observer, const struct thread *thread)
{
    struct timeline *timeline = timeline_of(observer);
    const struct wait *wait = &thread->wait;
    struct track *lane = timeline_track(timeline, thread);
    for (uint32_t i = 0; i < wait->operation_count; i++)
        if (wait->operations[i]->wanted)
            lane->column = larger(lane->column, awaited_column(observer, wait->operations[i]) + 1);

    struct moment *call = excerpt_at(timeline->excerpt, lane->open_call);
    if (!call)
        return;
    call->flags &= ~MOMENT_UNRETURNED;
    call->end_column = lane->column;
    call->end_time = thread->clock;
    note_outcome(call, wait);

    int64_t next = excerpt_total(timeline->excerpt);
    bool at_once = lane->open_call == next - 1 || call->flags & MOMENT_IN_VAIN;
    call->ended = at_once ? next - 1 : next;
    if (!at_once) {
        struct moment moment = timeline_draft(timeline, MOMENT_RETURN, thread, wait->site);
        moment.call = lane->open_call;
        timeline_append(timeline, &moment);
    }
}

static void finished(struct observer *observer, const struct thread *thread,
                     const struct operation *operation)
{
    struct timeline *timeline = timeline_of(observer);
    struct moment *moment = moment_of(observer, operation);
    if (!moment)
        return;
    moment->call = timeline_track(timeline, thread)->open_call;
    if (moment->ended == MOMENT_NONE)
        moment->ended = excerpt_total(timeline->excerpt) - 1;
    if (operation->result.flags & COMPLETION_CANCELLED)
        moment->flags |= MOMENT_CANCELLED;
}

/* A request that the program freed is never finished. */
static void retired(struct observer *observer, const struct operation *operation)
{
    struct moment *moment = moment_of(observer, operation);
    if (moment && operation->abandoned && moment->ended == MOMENT_NONE)
        moment->ended = excerpt_total(timeline_of(observer)->excerpt) - 1;
}

void timeline_watch_calls(struct observer *observer)
{
    observer->committed = committed;
    observer->started = started;
    observer->matched = matched;
    observer->blocked = blocked;
    observer->resumed = resumed;
    observer->finished = finished;
    observer->retired = retired;
}
