#include "checker/deadlock/search.h"

#include "checker/deadlock/forcing.h"
#include "checker/deadlock/mailbox.h"

enum {
    /* How many steps the replay may lag before it is made to catch up. */
    BACKLOG_LIMIT = 1 << 16,
    BACKLOG_PER_THREAD = 32,
    BACKLOG_PER_OPERATION = 4, /* that the run itself still holds */
    /* Each candidate costs a run, so later stuck states join an earlier one's schedule. */
    CANDIDATE_LIMIT = 8,
    REPEAT_LIMIT = 4, /* in a search that does not guess, so many may have the same lines */
    GRAPH_LIMIT = 64, /* after so many stuck states, all join the latest candidate unexamined */
};

struct search {
    struct observer observer;
    const struct logger *logger;
    bool guesses_loops;
    bool over;   /* a deadlock is proved, or the run has ended */
    bool joined; /* some candidate stands for several stuck states */
    int graphs;
    size_t live_operations;
    struct replay replay;
    GArray *grants;
    GPtrArray *candidates;
};

/* The candidate that has to stand for one more stuck state, or NULL if there is room for another.
 */
static struct candidate *candidate_to_join(const struct search *search, uint64_t lines)
{
    const GPtrArray *candidates = search->candidates;
    if (!search->guesses_loops && candidates->len < REPEAT_LIMIT)
        return NULL;
    for (guint i = candidates->len; i-- > 0;)
        if (((const struct candidate *)candidates->pdata[i])->lines == lines)
            return candidates->pdata[i];
    return candidates->len < CANDIDATE_LIMIT ? NULL : candidates->pdata[candidates->len - 1];
}

enum evidence {
    FIRM_CYCLE,  /* only a cycle of firm waits counts */
    FINAL_CYCLE, /* no thread can move, or ever will, and none polls */
    ANY_CYCLE,   /* some wait on it might end otherwise */
    OVERDUE,     /* the replay has lagged for too long to wait for a cycle to show */
};

/* Returns the candidate that stands for the replay's present state, or NULL. */
static struct candidate *suspect(struct search *search, enum evidence evidence)
{
    struct replay *replay = &search->replay;
    GPtrArray *candidates = search->candidates;
    const GArray *choices = search->logger->answers;
    /* What ranks have told each other unseen can only make a deadlock come sooner, unless it could
     * also have changed a choice. */
    bool proved =
        evidence <= FINAL_CYCLE && !replay->inexact && !(replay->unlinked && choices->len > 0);
    if (!proved && search->graphs >= GRAPH_LIMIT) {
        search->joined = true;
        return candidates->pdata[candidates->len - 1];
    }

    struct wait_graph graph;
    struct stuck_state stuck = {replay, &graph, evidence == FIRM_CYCLE, choices, search->grants};
    struct candidate *candidate = NULL;
    if (cycle_find(replay, stuck.firm_only, &graph) || evidence == OVERDUE) {
        search->graphs++;
        search->over = proved;
        candidate = proved ? NULL : candidate_to_join(search, stuck_state_lines(&stuck));
        search->joined |= candidate != NULL;
        if (candidate) {
            candidate_deny_all(candidate, &stuck);
        } else {
            candidate = candidate_new(&stuck);
            candidate->proved = proved;
            candidate->is_firm = evidence <= FINAL_CYCLE;
            g_ptr_array_add(candidates, candidate);
        }
    }
    wait_graph_clear(&graph);
    return candidate;
}

/* Completes `goal` as the run did, buffering as little as that takes. `candidate` may be NULL; it
 * gets to try what happens without that buffering. */
static void force(struct search *search, struct replay_operation *goal, struct candidate *candidate)
{
    struct replay *replay = &search->replay;
    goal->holds++;
    while (!goal->complete && !search->over) {
        struct replay_operation *next = forcing_find_next(replay, goal);
        struct candidate *cycle = next && next->waiter && cycle_holds_firmly(replay, next->waiter)
                                      ? suspect(search, FIRM_CYCLE)
                                      : NULL;
        if (!next || next->complete) {
            replay->inexact = true;
            next = goal;
        }
        if (cycle || candidate)
            candidate_deny(cycle ? cycle : candidate, next);
        replay_complete(replay, next);
        replay_advance(replay);
        /* Each state on the way may have a loop of its own that would never end. */
        if (candidate && search->graphs < GRAPH_LIMIT)
            break;
    }
    replay_drop(replay, goal);
}

/* The stuck thread that lags most; one that polls goes before one that does not. NULL if none. */
static const struct replay_thread *most_stuck(const struct replay *replay)
{
    const struct replay_thread *worst = NULL;
    bool worst_polls = false;
    for (guint i = 0; i < replay->threads->len; i++) {
        const struct replay_thread *thread = replay->threads->pdata[i];
        if (!thread->head)
            continue;
        if (thread->head->poll && !thread->head->repeated)
            return thread;
        bool polls = cycle_is_polling(replay, thread);
        if (!worst || (polls != worst_polls ? polls : thread->backlog > worst->backlog)) {
            worst = thread;
            worst_polls = polls;
        }
    }
    return worst;
}

static void catch_up(struct search *search, size_t backlog, bool run_is_over)
{
    struct replay *replay = &search->replay;
    if (replay->backlog > backlog)
        suspect(search, FIRM_CYCLE);
    while (replay->backlog > backlog && !search->over) {
        struct replay_operation *goal = forcing_find_goal(replay);
        struct candidate *candidate = NULL;
        if (!goal) {
            const struct replay_thread *stuck = most_stuck(replay);
            goal = stuck->head->operation;
            /* The explorer has another run in which that poll fails. */
            if (!stuck->head->poll || stuck->head->repeated || search->guesses_loops)
                candidate = suspect(search, !run_is_over                      ? OVERDUE
                                            : cycle_is_polling(replay, stuck) ? ANY_CYCLE
                                                                              : FINAL_CYCLE);
        }
        force(search, goal, candidate);
    }
}

/* NULL once there is nothing left to search for. */
static struct search *search_of(struct observer *observer)
{
    struct search *search = CONTAINER_OF(observer, struct search, observer);
    return search->over ? NULL : search;
}

static struct replay_operation *copy_of(const struct search *search, const struct operation *real)
{
    return OBSERVER_SLOT(&search->observer, real);
}

static void go_on(struct search *search)
{
    struct replay *replay = &search->replay;
    replay_advance(replay);
    size_t limit = BACKLOG_LIMIT + (size_t)BACKLOG_PER_THREAD * replay->threads->len +
                   BACKLOG_PER_OPERATION * search->live_operations;
    if (replay->backlog > limit)
        catch_up(search, limit / 2, false);
}

static void start(struct search *search, const struct operation *real, const struct claim *lock)
{
    OBSERVER_SLOT(&search->observer, real) = replay_start(&search->replay, real, lock);
    search->live_operations++;
}

static void started(struct observer *observer, const struct operation *real)
{
    struct search *search = search_of(observer);
    enum operation_kind kind = real->class->kind;
    /* A polling probe counts only once it has found something. */
    if (!search || real->poll || kind == OPERATION_FINALIZE || kind == OPERATION_LOCAL)
        return;
    /* Any other gets a copy only if it takes a lock, or depends on something that is to come. */
    if (kind == OPERATION_OTHER) {
        search->replay.unlinked = true;
        return;
    }
    start(search, real, NULL);
    copy_of(search, real)->thread->polling = false;
    go_on(search);
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    struct search *search = search_of(observer);
    if (!search)
        return;
    if (receive->poll)
        start(search, receive, NULL);
    copy_of(search, send)->missing += matching_awaits_mrecv(observer->world, send, receive);
    replay_pair(&search->replay, copy_of(search, send), copy_of(search, receive));
    replay_advance(&search->replay);
}

static void raised(struct observer *observer, const struct thread *thread,
                   const struct signal *signal, enum edge edge)
{
    struct search *search = search_of(observer);
    if (!search)
        return;
    replay_raise(&search->replay, thread, signal->serial);
    go_on(search);
}

static void depends(struct observer *observer, const struct operation *real,
                    const struct signal *signal, enum edge edge)
{
    struct search *search = search_of(observer);
    if (!search)
        return;
    struct replay_operation *cause = replay_signal(&search->replay, signal->serial);
    if (cause && !copy_of(search, real))
        start(search, real, NULL);
    struct replay_operation *operation = copy_of(search, real);
    if (cause) {
        replay_depend(operation, cause);
        operation->reads = edge == EDGE_DATA;
    }
    if (real->class->kind == OPERATION_SEND)
        replay_settle(&search->replay, operation);
    replay_advance(&search->replay);
}

static void may_see(struct observer *observer, const struct thread *thread,
                    const struct signal *signal)
{
    struct search *search = search_of(observer);
    struct replay_operation *cause = search ? replay_signal(&search->replay, signal->serial) : NULL;
    if (cause)
        replay_see(&search->replay, thread, cause);
}

static void completed(struct observer *observer, const struct operation *real)
{
    struct search *search = search_of(observer);
    if (!search || real->class->kind != OPERATION_OTHER || !copy_of(search, real))
        return;
    replay_settle(&search->replay, copy_of(search, real));
    replay_advance(&search->replay);
}

static void claim_changed(struct observer *observer, const struct claim *claim)
{
    struct search *search = search_of(observer);
    if (!search)
        return;
    if (claim->state == CLAIM_HELD && search->grants->len < search->logger->limit) {
        struct grant grant = {claim->thread, claim->operation->count, claim->resource->serial};
        g_array_append_val(search->grants, grant);
    }
    if (claim->state == CLAIM_MADE && !claim->brief) {
        start(search, claim->operation, claim);
        OBSERVER_SLOT(observer, claim) = copy_of(search, claim->operation);
        copy_of(search, claim->operation)->holds++;
    } else if (claim->state == CLAIM_RELEASED) {
        replay_unlock(&search->replay, claim->thread, OBSERVER_SLOT(observer, claim));
        go_on(search);
    }
}

static void cancelled(struct observer *observer, const struct thread *thread,
                      const struct operation *real)
{
    struct search *search = search_of(observer);
    struct replay_operation *operation = search ? copy_of(search, real) : NULL;
    if (!operation)
        return;
    operation->soft = true;
    /* Under another timing, it may find a match that the run never had. */
    search->replay.inexact |= !real->matched;
    if (!(real->result.flags & COMPLETION_CANCELLED))
        return;
    replay_withdraw(&search->replay, operation);
    replay_advance(&search->replay);
}

/* The operation, with what the run has decided about the operation since its start; or NULL. */
static struct replay_operation *updated_copy(const struct search *search,
                                             const struct operation *real)
{
    struct replay_operation *operation = copy_of(search, real);
    if (operation && operation->kind == OPERATION_COLLECTIVE)
        operation->optional = operation->need != NEED_ALL && !collective_view(real).synchronises;
    else if (operation)
        operation->optional = real->buffered;
    return operation;
}

static GPtrArray *list_rivals(struct search *search, const struct wait *wait,
                              const struct operation *chosen)
{
    GPtrArray *rivals = g_ptr_array_new();
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        struct replay_operation *rival = updated_copy(search, wait->operations[i]);
        if (rival && wait->operations[i] != chosen) {
            rival->holds++;
            g_ptr_array_add(rivals, rival);
        }
        search->replay.inexact |= !rival;
    }
    return rivals;
}

static bool has_choice(const struct wait *wait)
{
    return wait->mode != WAIT_ALL && wait->operation_count > 1;
}

static bool is_poll(const struct wait *wait)
{
    return wait->poll || (wait->operations[0]->poll && wait->operations[0]->mailbox);
}

/* Queues a wait for each operation that the thread's wait returns. */
static void await_results(struct search *search, const struct thread *thread)
{
    const struct wait *wait = &thread->wait;
    struct replay_thread *waiter = replay_thread_of(&search->replay, thread);
    int results = 0;
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        const struct operation *real = wait->operations[i];
        struct replay_operation *operation = real->wanted ? updated_copy(search, real) : NULL;
        results += operation || (real->wanted && real->class->kind >= OPERATION_OTHER &&
                                 !(real->result.flags & COMPLETION_NOTHING));
        if (!operation || operation->complete || operation->await.awaits)
            continue;
        operation->await = (struct replay_step){
            .poll = is_poll(wait),
            .repeated = waiter->polling,
            .site = wait->site,
            .count = wait->count,
            .rivals = has_choice(wait) ? list_rivals(search, wait, real) : NULL,
        };
        replay_await(&search->replay, waiter, operation);
    }
    waiter->polling = results == 0;
}

/* A wait is queued as it begins, and what could not be known then as it ends. */
static void blocked(struct observer *observer, const struct thread *thread)
{
    struct search *search = search_of(observer);
    if (search && !has_choice(&thread->wait) && !is_poll(&thread->wait))
        await_results(search, thread);
}

static void resumed(struct observer *observer, const struct thread *thread)
{
    struct search *search = search_of(observer);
    if (search && (search->replay.unlinked || has_choice(&thread->wait) || is_poll(&thread->wait)))
        await_results(search, thread);
}

static void retired(struct observer *observer, const struct operation *real)
{
    struct search *search = search_of(observer);
    if (!search || !copy_of(search, real))
        return;
    replay_drop(&search->replay, copy_of(search, real));
    search->live_operations--;
}

/* What never found a partner is a fault of its own, which the world reports. */
static void excuse_the_unmatched(struct replay *replay)
{
    for (struct replay_operation *operation = replay->last_made; operation;
         operation = operation->made_before) {
        if (operation->holds == 0 || operation->kind == OPERATION_OTHER)
            continue;
        if (operation->kind == OPERATION_COLLECTIVE
                ? operation->open && operation->collective->entered < operation->communicator->size
                : (operation->open && !operation->partner) ||
                      (operation->missing > 0 && !operation->causes))
            replay_complete(replay, operation);
    }
    replay_advance(replay);
}

static void communicator_ended(struct observer *observer, const struct communicator *communicator)
{
    replay_forget(&CONTAINER_OF(observer, struct search, observer)->replay, communicator);
}

static void report_gaps(const struct search *search)
{
    struct finding_sink *sink = search->observer.world->setup.findings;
    /* Without choices there is one way to go, and the run that buffers least shows all. */
    if (search->joined && search->logger->answers->len > 0) {
        const struct location *place = NULL;
        for (guint i = search->candidates->len; !place && i-- > 0;)
            place = ((const struct candidate *)search->candidates->pdata[i])->finding.locations;
        finding_gap(sink, place,
                    "many calls that relied on buffering were tried without it together, not one "
                    "by one; --model strict buffers nothing");
    }
    if (search->replay.scans_left < 0)
        finding_gap(sink, NULL,
                    "too many receives were pending beside a wildcard to tell whether their order "
                    "needs buffering");
}

static void run_ended(struct observer *observer)
{
    struct search *search = CONTAINER_OF(observer, struct search, observer);
    if (observer->world->end != WORLD_FINISHED) {
        g_ptr_array_set_size(search->candidates, 0);
    } else if (!search->over) {
        excuse_the_unmatched(&search->replay);
        catch_up(search, 0, true);
        if (!search->over)
            report_gaps(search);
    }
    search->over = true;
}

struct search *search_new(const struct logger *logger, bool guesses_loops)
{
    struct search *search = g_new(struct search, 1);
    *search = (struct search){
        .observer = {.started = started,
                     .matched = matched,
                     .raised = raised,
                     .depends = depends,
                     .may_see = may_see,
                     .follows = may_see,
                     .completed = completed,
                     .claim_changed = claim_changed,
                     .cancelled = cancelled,
                     .blocked = blocked,
                     .resumed = resumed,
                     .retired = retired,
                     .communicator_ended = communicator_ended,
                     .run_ended = run_ended},
        .logger = logger,
        .guesses_loops = guesses_loops,
        .grants = g_array_new(false, false, sizeof(struct grant)),
        .candidates = g_ptr_array_new_with_free_func((GDestroyNotify)candidate_free),
    };
    replay_init(&search->replay);
    return search;
}

void search_free(struct search *search)
{
    replay_clear(&search->replay);
    g_ptr_array_unref(search->candidates);
    g_array_unref(search->grants);
    g_free(search);
}

struct observer *search_observer(struct search *search)
{
    return &search->observer;
}

GPtrArray *search_candidates(const struct search *search)
{
    return search->candidates;
}
