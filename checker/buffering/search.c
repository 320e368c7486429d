#include "checker/buffering/search.h"

#include "checker/buffering/knot.h"
#include "checker/buffering/relief.h"

enum {
    /* How many steps the shadow may lag before it is made to catch up. */
    BACKLOG_LIMIT = 1 << 16,
    BACKLOG_PER_THREAD = 32,
    BACKLOG_PER_OPERATION = 4, /* that the run itself still holds */
    /* Of knots that cannot be proved, so many are looked at, and so many kept. */
    DOUBT_LIMIT = 32,
    UNPROVED_LIMIT = 4,
};

struct search {
    struct observer observer;
    const struct logger *logger;
    bool guesses_loops;
    bool over; /* a deadlock is proved, or no more suspects can come */
    int doubts;
    size_t live_operations;
    struct shadow shadow;
    GPtrArray *suspects;
};

static bool is_known(const struct search *search, const struct suspect *suspect)
{
    for (guint i = 0; i < search->suspects->len; i++) {
        const struct suspect *known = search->suspects->pdata[i];
        if (known->finding.locations[0].site == suspect->finding.locations[0].site)
            return true;
    }
    return false;
}

/* `certain` says whether the waits themselves leave no doubt. */
static void suspect_knot(struct search *search, bool firm_only, bool certain)
{
    struct shadow *shadow = &search->shadow;
    const GArray *log = search->logger->answers;
    /* A dependency that was passed over can only make a deadlock come sooner, unless it could
     * also have changed a choice. */
    bool proved = certain && !shadow->inexact && !(shadow->unlinked && log->len > 0);
    if ((!proved && search->doubts >= DOUBT_LIMIT) || !knot_mark(shadow, firm_only))
        return;
    struct suspect *suspect = knot_describe(shadow, log, firm_only);
    suspect->proved = proved;
    search->doubts++;
    search->over = proved || (shadow->inexact && search->doubts >= DOUBT_LIMIT);
    if (proved || (search->suspects->len < UNPROVED_LIMIT && !is_known(search, suspect)))
        g_ptr_array_add(search->suspects, suspect);
    else
        suspect_free(suspect);
}

/* Completes `goal` as the run did, buffering as little as that takes. */
static void relieve(struct search *search, struct mirror *goal)
{
    struct shadow *shadow = &search->shadow;
    goal->holds++;
    while (!goal->complete && !search->over) {
        struct mirror *victim = relief_find_victim(shadow, goal);
        if (victim && victim->waiter && knot_holds_firmly(shadow, victim->waiter))
            suspect_knot(search, true, true);
        if (!victim || victim->complete) {
            shadow->inexact = true;
            victim = goal;
        }
        shadow_complete(shadow, victim);
        shadow_advance(shadow);
    }
    shadow_drop(shadow, goal);
}

/* The stuck thread that lags most; one that polls goes before one that does not. NULL if none. */
static const struct shadow_thread *most_stuck(const struct shadow *shadow)
{
    const struct shadow_thread *worst = NULL;
    for (guint i = 0; i < shadow->threads->len; i++) {
        const struct shadow_thread *thread = shadow->threads->pdata[i];
        if (!thread->head)
            continue;
        if (thread->head->poll && !thread->head->repeated)
            return thread;
        if (!worst || (thread->head->poll != worst->head->poll ? thread->head->poll
                                                               : thread->backlog > worst->backlog))
            worst = thread;
    }
    return worst;
}

/* Then whatever the run does later cannot help the shadow. */
static bool all_are_stuck(const struct shadow *shadow)
{
    for (guint i = 0; i < shadow->threads->len; i++) {
        const struct shadow_thread *thread = shadow->threads->pdata[i];
        const struct process *process = thread->real->process;
        if (!thread->head && !process->finalize && process->state == PROCESS_RUNNING)
            return false;
    }
    return true;
}

static void catch_up(struct search *search, size_t backlog, bool run_is_over)
{
    struct shadow *shadow = &search->shadow;
    if (shadow->backlog > backlog)
        suspect_knot(search, true, true);
    bool may_be_tempted = true;
    while (shadow->backlog > backlog && !search->over) {
        struct mirror *goal = may_be_tempted ? relief_find_tempted(shadow) : NULL;
        if (!goal) {
            const struct step *stuck = most_stuck(shadow)->head;
            bool is_final = run_is_over || (may_be_tempted && all_are_stuck(shadow));
            if (is_final && (!stuck->poll || stuck->repeated || search->guesses_loops))
                suspect_knot(search, false, run_is_over && !stuck->poll);
            goal = stuck->mirror;
            may_be_tempted = run_is_over;
        }
        relieve(search, goal);
    }
}

/* NULL once there is nothing left to search for. */
static struct search *search_of(struct observer *observer)
{
    struct search *search = CONTAINER_OF(observer, struct search, observer);
    return search->over ? NULL : search;
}

static struct mirror *mirror_of(const struct search *search, const struct operation *operation)
{
    return operation->notes[search->observer.note];
}

static void go_on(struct search *search)
{
    struct shadow *shadow = &search->shadow;
    shadow_advance(shadow);
    size_t limit = BACKLOG_LIMIT + (size_t)BACKLOG_PER_THREAD * shadow->threads->len +
                   BACKLOG_PER_OPERATION * search->live_operations;
    if (shadow->backlog > limit)
        catch_up(search, limit / 2, false);
}

static void start(struct search *search, struct operation *operation)
{
    operation->notes[search->observer.note] = shadow_start(&search->shadow, operation);
    search->live_operations++;
}

static void started(struct observer *observer, struct operation *operation)
{
    struct search *search = search_of(observer);
    enum operation_kind kind = operation->class->kind;
    /* A polling probe counts only once it has found something. */
    if (!search || operation->poll || kind == OPERATION_FINALIZE || kind == OPERATION_LOCAL)
        return;
    if (kind == OPERATION_OTHER) {
        search->shadow.unlinked = true;
        return;
    }
    start(search, operation);
    mirror_of(search, operation)->thread->polling = false;
    go_on(search);
}

static void matched(struct observer *observer, struct operation *send, struct operation *receive)
{
    struct search *search = search_of(observer);
    if (!search)
        return;
    if (receive->poll)
        start(search, receive);
    shadow_pair(&search->shadow, mirror_of(search, send), mirror_of(search, receive));
    shadow_advance(&search->shadow);
}

static void cancelled(struct observer *observer, struct thread *thread, struct operation *operation)
{
    struct search *search = search_of(observer);
    struct mirror *mirror = search ? mirror_of(search, operation) : NULL;
    if (!mirror)
        return;
    mirror->soft = true;
    search->shadow.inexact |= !operation->matched;
    if (!(operation->result.flags & COMPLETION_CANCELLED))
        return;
    shadow_withdraw(&search->shadow, mirror);
    shadow_advance(&search->shadow);
}

/* The mirror, with what the run has decided about the operation since its start; or NULL. */
static struct mirror *updated_mirror(const struct search *search, const struct operation *operation)
{
    struct mirror *mirror = mirror_of(search, operation);
    if (mirror && mirror->gathering)
        mirror->optional = mirror->need != NEED_ALL && !collective_view(operation).synchronises;
    else if (mirror)
        mirror->optional = operation->buffered;
    return mirror;
}

static GPtrArray *list_rivals(struct search *search, const struct wait *wait,
                              const struct operation *chosen)
{
    GPtrArray *rivals = g_ptr_array_new();
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        struct mirror *rival = updated_mirror(search, wait->operations[i]);
        if (rival && wait->operations[i] != chosen) {
            rival->holds++;
            g_ptr_array_add(rivals, rival);
        }
        search->shadow.inexact |= !rival;
    }
    return rivals;
}

static bool has_choice(const struct wait *wait)
{
    return wait->mode != WAIT_ALL && wait->operation_count > 1;
}

static bool is_poll(const struct wait *wait)
{
    return wait->poll || wait->operations[0]->poll;
}

/* Queues a wait for each operation that the thread's wait returns. */
static void await_results(struct search *search, const struct thread *thread)
{
    const struct wait *wait = &thread->wait;
    struct shadow_thread *waiter = shadow_thread_of(&search->shadow, thread);
    int results = 0;
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        const struct operation *operation = wait->operations[i];
        struct mirror *mirror = operation->wanted ? updated_mirror(search, operation) : NULL;
        results += mirror || (operation->wanted && operation->class->kind == OPERATION_LOCAL);
        if (!mirror || mirror->complete || mirror->await.awaits)
            continue;
        mirror->await = (struct step){
            .poll = is_poll(wait),
            .repeated = waiter->polling,
            .site = wait->site,
            .count = wait->count,
            .rivals = has_choice(wait) ? list_rivals(search, wait, operation) : NULL,
        };
        shadow_await(&search->shadow, waiter, mirror);
    }
    waiter->polling = results == 0;
}

static void blocked(struct observer *observer, struct thread *thread)
{
    struct search *search = search_of(observer);
    if (search && !has_choice(&thread->wait) && !is_poll(&thread->wait))
        await_results(search, thread);
}

static void resumed(struct observer *observer, struct thread *thread)
{
    struct search *search = search_of(observer);
    if (search && (has_choice(&thread->wait) || is_poll(&thread->wait)))
        await_results(search, thread);
}

static void retired(struct observer *observer, struct operation *operation)
{
    struct search *search = search_of(observer);
    if (!search || !mirror_of(search, operation))
        return;
    shadow_drop(&search->shadow, mirror_of(search, operation));
    search->live_operations--;
}

/* What never found a partner is a fault of its own, which the world reports. */
static void excuse_the_unmatched(struct shadow *shadow)
{
    for (struct mirror *mirror = shadow->last_made; mirror; mirror = mirror->made_before) {
        if (mirror->holds == 0 || !mirror->open)
            continue;
        const struct gathering *gathering = mirror->gathering;
        if (gathering ? gathering->entered < gathering->communicator->size : !mirror->partner)
            shadow_complete(shadow, mirror);
    }
    shadow_advance(shadow);
}

static void communicator_ended(struct observer *observer, const struct communicator *communicator)
{
    shadow_forget(&CONTAINER_OF(observer, struct search, observer)->shadow, communicator);
}

static void run_ended(struct observer *observer)
{
    struct search *search = CONTAINER_OF(observer, struct search, observer);
    if (observer->world->end != WORLD_FINISHED) {
        g_ptr_array_set_size(search->suspects, 0);
    } else if (!search->over) {
        excuse_the_unmatched(&search->shadow);
        catch_up(search, 0, true);
    }
    search->over = true;
}

struct search *search_new(const struct logger *logger, bool guesses_loops)
{
    struct search *search = g_new(struct search, 1);
    *search = (struct search){
        .observer = {.started = started,
                     .matched = matched,
                     .cancelled = cancelled,
                     .blocked = blocked,
                     .resumed = resumed,
                     .retired = retired,
                     .communicator_ended = communicator_ended,
                     .run_ended = run_ended},
        .logger = logger,
        .guesses_loops = guesses_loops,
        .suspects = g_ptr_array_new_with_free_func((GDestroyNotify)suspect_free),
    };
    shadow_init(&search->shadow);
    return search;
}

void search_free(struct search *search)
{
    shadow_clear(&search->shadow);
    g_ptr_array_unref(search->suspects);
    g_free(search);
}

struct observer *search_observer(struct search *search)
{
    return &search->observer;
}

const GPtrArray *search_suspects(const struct search *search)
{
    return search->suspects;
}
