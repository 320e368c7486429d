/* contest.c: the other orders in which a resource could have been granted. */
#include "checker/alternatives/finder.h"
#include "checker/order/state_log.h"

enum { STEPS_PER_READ = 2 }; /* the operation, and the wait for it */

/* The claims of one thread on one resource, in the order in which it made them. */
struct claimant {
    int thread;
    GArray *claims;
    guint *next_epoch; /* for each of them: the place of the next that is of another epoch */
    GArray *planned;   /* those that were a deviation, or that one needed */
};

struct contested {
    GArray *claimants;
    int first_claim;
    bool has_conflict;
    int latest; /* the claim granted last, plus 1, among the points that have been looked at */
};

/* What came before a claim on its resource. */
struct precedent {
    int claim;       /* the one granted just before it, or LOG_NONE */
    vertex released; /* by when that one and all earlier ones are released */
};

struct contest {
    GArray *resources;
    struct precedent *precedents; /* by claim */
    GPtrArray *by_thread;         /* arrays of claims */
    int *previous;                /* by claim: the one before it of its thread, or LOG_NONE */
    bool *is_idle;                /* by claim: see comes_back */
    struct reach in_any_order;    /* from the current thread, whatever turns the claims get */
};

static int thread_of(const struct event_log *event_log, int claim)
{
    return LOG_AT(event_log, operation, LOG_AT(event_log, claim, claim)->operation)->thread;
}

static void add_claim(struct contest *contest, GHashTable *positions,
                      const struct event_log *event_log, int index)
{
    const struct log_claim *claim = LOG_AT(event_log, claim, index);
    if (claim->resource >= contest->resources->len)
        g_array_set_size(contest->resources, (guint)claim->resource + 1);
    struct contested *resource =
        &g_array_index(contest->resources, struct contested, claim->resource);
    if (!resource->claimants)
        *resource = (struct contested){g_array_new(false, false, sizeof(struct claimant)), index};
    resource->has_conflict |=
        !claims_commute(claim, LOG_AT(event_log, claim, resource->first_claim));

    int thread = thread_of(event_log, index);
    void *key = GSIZE_TO_POINTER(claim->resource * event_log->threads->len + (guint)thread);
    if (!g_hash_table_contains(positions, key)) {
        g_hash_table_insert(positions, key, GUINT_TO_POINTER(resource->claimants->len));
        struct claimant added = {thread, g_array_new(false, false, sizeof(int))};
        g_array_append_val(resource->claimants, added);
    }
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, key));
    g_array_append_val(g_array_index(resource->claimants, struct claimant, position).claims, index);
    g_array_append_val(contest->by_thread->pdata[thread], index);
}

static void index_claimant(struct claimant *claimant, const struct history *history)
{
    const int *claims = (const int *)(void *)claimant->claims->data;
    guint count = claimant->claims->len;
    claimant->next_epoch = g_new(guint, count);
    claimant->planned = g_array_new(false, false, sizeof(int));
    for (guint i = count; i-- > 0;) {
        bool goes_on = i + 1 < count &&
                       history->claims[claims[i + 1]].epoch == history->claims[claims[i]].epoch;
        claimant->next_epoch[i] = goes_on ? claimant->next_epoch[i + 1] : i + 1;
        int position =
            history->operations[LOG_AT(history->event_log, claim, claims[i])->operation].point;
        if (position != LOG_NONE && history_point(history, position)->role != ROLE_DEFAULT)
            g_array_append_val(claimant->planned, claims[i]);
    }
}

static void claimant_clear(void *pointer)
{
    struct claimant *claimant = pointer;
    g_array_unref(claimant->claims);
    g_free(claimant->next_epoch);
    g_array_unref(claimant->planned);
}

static void find_precedents(struct contest *contest, struct history *history)
{
    contest->precedents = g_new(struct precedent, history->event_log->claims->len);
    for (int position = 0; position < (int)history->points->len; position++) {
        const struct point *point = history_point(history, position);
        if (point->kind != POINT_TURN)
            continue;
        struct contested *resource =
            &g_array_index(contest->resources, struct contested,
                           LOG_AT(history->event_log, claim, point->subject)->resource);
        struct precedent precedent = {resource->latest - 1, ALWAYS};
        if (resource->has_conflict && precedent.claim != LOG_NONE)
            precedent.released =
                graph_join(&history->graph, contest->precedents[precedent.claim].released,
                           history->claims[precedent.claim].released);
        contest->precedents[point->subject] = precedent;
        resource->latest = point->subject + 1;
    }
}

static const struct log_detail *detail_of(const struct event_log *event_log, int claim)
{
    return LOG_AT(event_log->state_log, detail, LOG_AT(event_log, claim, claim)->operation);
}

/* Of its thread, at the call that made the claim; or NULL. */
static const struct log_state *state_of(const struct event_log *event_log, int claim)
{
    int state = event_log->state_log ? detail_of(event_log, claim)->state : LOG_NONE;
    return state == LOG_NONE ? NULL : LOG_AT(event_log->state_log, state, state);
}

/* Whether two claims in a row are rounds of a loop that has changed nothing outside its rank. */
static bool only_looks(const struct event_log *event_log, int before, int claim)
{
    if (before == LOG_NONE)
        return false;
    const struct log_state *earlier = state_of(event_log, before);
    const struct log_state *later = state_of(event_log, claim);
    return states_only_look(earlier, later) && earlier->polls == later->polls &&
           LOG_AT(event_log, claim, before)->resource == LOG_AT(event_log, claim, claim)->resource;
}

/* Nor anything inside it. The earlier claim is then *idle*: the run is the same without it. */
static bool comes_back(const struct event_log *event_log, int before, int claim)
{
    return only_looks(event_log, before, claim) && state_of(event_log, claim)->hash != 0 &&
           state_of(event_log, claim)->hash == state_of(event_log, before)->hash;
}

static void find_idle(struct contest *contest, const struct event_log *event_log)
{
    contest->previous = g_new(int, event_log->claims->len);
    contest->is_idle = g_new0(bool, event_log->claims->len);
    for (guint thread = 0; thread < contest->by_thread->len; thread++) {
        const GArray *claims = contest->by_thread->pdata[thread];
        for (int i = 0, before = LOG_NONE; i < (int)claims->len; i++) {
            int claim = g_array_index(claims, int, i);
            contest->previous[claim] = before;
            if (comes_back(event_log, before, claim))
                contest->is_idle[before] = true;
            before = claim;
        }
    }
}

bool contest_is_idle(const struct contest *contest, const struct point *point)
{
    return point->kind == POINT_TURN && contest->is_idle[point->subject];
}

struct contest *contest_new(struct history *history)
{
    const struct event_log *event_log = history->event_log;
    if (event_log->claims->len == 0)
        return NULL;
    struct contest *contest = g_new(struct contest, 1);
    contest->resources = g_array_new(false, true, sizeof(struct contested));
    contest->by_thread = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < event_log->threads->len; i++)
        g_ptr_array_add(contest->by_thread, g_array_new(false, false, sizeof(int)));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < (int)event_log->claims->len; i++)
        add_claim(contest, positions, event_log, i);
    for (guint i = 0; i < contest->resources->len; i++) {
        const GArray *claimants = g_array_index(contest->resources, struct contested, i).claimants;
        for (guint k = 0; claimants && k < claimants->len; k++)
            index_claimant(&g_array_index(claimants, struct claimant, k), history);
    }
    find_precedents(contest, history);
    find_idle(contest, event_log);
    return contest;
}

void contest_free(struct contest *contest)
{
    if (!contest)
        return;
    for (guint i = 0; i < contest->resources->len; i++) {
        g_autoptr(GArray) claimants =
            g_array_index(contest->resources, struct contested, i).claimants;
        for (guint k = 0; claimants && k < claimants->len; k++)
            claimant_clear(&g_array_index(claimants, struct claimant, k));
    }
    g_array_unref(contest->resources);
    g_ptr_array_unref(contest->by_thread);
    g_free(contest->precedents);
    g_free(contest->previous);
    g_free(contest->is_idle);
    g_free(contest);
}

static const struct operation_history *history_of(const struct finder *finder, int claim)
{
    return &finder->history->operations[LOG_AT(finder->event_log, claim, claim)->operation];
}

/* The claimant's first claim that is not granted before the point at `position`, as an index
 * into its list. */
static guint first_waiting(const struct finder *finder, const struct claimant *claimant,
                           int position)
{
    guint low = 0;
    for (guint high = claimant->claims->len; low < high;) {
        guint middle = low + (high - low) / 2;
        int granted = history_of(finder, g_array_index(claimant->claims, int, middle))->point;
        if (granted != LOG_NONE && granted < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether one of its claims, from `first` on, could come before `claim` and does not commute with
 * it. One that commutes counts too if another came between them: that order alone may be why the
 * later ones do not race. */
static bool has_conflict(struct finder *finder, const struct claimant *claimant, guint first,
                         int claim)
{
    const struct claim_history *claims = finder->history->claims;
    if (claims[g_array_index(claimant->claims, int, first)].epoch == claims[claim].epoch)
        first = claimant->next_epoch[first];
    if (first == claimant->claims->len)
        return false;
    vertex finished = history_of(finder, claim)->finished;
    vertex started = history_of(finder, g_array_index(claimant->claims, int, first))->started;
    return finished == NEVER || reach_latest(&finder->contest->in_any_order,
                                             &finder->history->graph, started) < finished;
}

static const struct site *site_of(const struct event_log *event_log, int claim)
{
    return LOG_AT(event_log, operation, LOG_AT(event_log, claim, claim)->operation)->site;
}

/* Whether the claimant's claim at `place` retries one that was in vain, as a spin lock does, and
 * would be in vain again if it came just before `granted`. */
static bool retries_too_soon(const struct finder *finder, const struct claimant *claimant,
                             guint place, int granted)
{
    if (place == 0)
        return false;
    const struct claim_history *claims = finder->history->claims;
    int retry = g_array_index(claimant->claims, int, place);
    int attempt = g_array_index(claimant->claims, int, place - 1);
    const struct log_claim *failed = LOG_AT(finder->event_log, claim, attempt);
    bool repeats =
        finder->contest->is_idle[attempt] ||
        (failed->in_vain && failed->purpose == LOG_AT(finder->event_log, claim, retry)->purpose &&
         site_of(finder->event_log, attempt) == site_of(finder->event_log, retry));
    return repeats && claims[attempt].epoch == claims[granted].epoch_before;
}

/* Whether two claims of a thread may be rounds of one loop. */
static bool are_alike(const struct event_log *event_log, int a, int b)
{
    return site_of(event_log, a) == site_of(event_log, b) &&
           (!event_log->state_log ||
            detail_of(event_log, a)->meetings == detail_of(event_log, b)->meetings);
}

/* A thread that spins on a flag could be let ahead of the one that sets it for ever. */
static bool overtakes_too_often(const struct finder *finder, const struct claimant *claimant,
                                int claim)
{
    int times = 0;
    for (guint i = 0; i < claimant->planned->len && times < OVERTAKING_LIMIT; i++)
        times += are_alike(finder->event_log, g_array_index(claimant->planned, int, i), claim);
    return times >= OVERTAKING_LIMIT;
}

/* When the resource could be given to `rival` in the place of `granted`. A shared claim may have
 * joined holders that an exclusive rival has to wait for. */
static vertex free_for(const struct finder *finder, int rival, int granted)
{
    struct precedent precedent = finder->contest->precedents[granted];
    bool joins = precedent.claim != LOG_NONE &&
                 claims_commute(LOG_AT(finder->event_log, claim, precedent.claim),
                                LOG_AT(finder->event_log, claim, rival));
    return joins ? finder->history->claims[granted].after_all : precedent.released;
}

/* Whether the thread has done nothing since its claim `before`, but ask the same again in vain. */
static bool rereads(const struct finder *finder, int before, int index)
{
    const struct event_log *event_log = finder->event_log;
    const struct log_claim *earlier = LOG_AT(event_log, claim, before);
    const struct log_claim *claim = LOG_AT(event_log, claim, index);
    uint32_t steps = LOG_AT(event_log, operation, claim->operation)->count -
                     LOG_AT(event_log, operation, earlier->operation)->count;
    return claim->brief && claim->shared && steps <= STEPS_PER_READ &&
           claim->purpose == earlier->purpose &&
           site_of(event_log, index) == site_of(event_log, before) &&
           finder->history->claims[index].epoch == finder->history->claims[before].epoch;
}

static void try_claim(struct finder *finder, int index, bool is_bounded)
{
    const struct log_claim *claim = LOG_AT(finder->event_log, claim, index);
    const struct contested *resource =
        &g_array_index(finder->contest->resources, struct contested, claim->resource);
    const struct operation_history *granted = history_of(finder, index);
    if (!resource->has_conflict || !finder_wants(finder, granted->point))
        return;
    /* Whatever could go before this round can as well go before the next. */
    if (finder->contest->is_idle[index] &&
        only_looks(finder->event_log, finder->contest->previous[index], index))
        return;

    /* A claim that commutes with this one goes first only to get ahead of one that does not. */
    guint before = finder->alternatives->len;
    bool matters = false;
    for (guint i = 0; i < resource->claimants->len; i++) {
        const struct claimant *claimant = &g_array_index(resource->claimants, struct claimant, i);
        guint first = first_waiting(finder, claimant, granted->point);
        if (claimant->thread == finder->thread.owner || first == claimant->claims->len)
            continue;
        int rival = g_array_index(claimant->claims, int, first);
        if (finder_comes_after(finder, history_of(finder, rival)->started, granted->finished))
            continue;
        matters = matters || has_conflict(finder, claimant, first, index);
        bool retries = retries_too_soon(finder, claimant, first, index);
        if (retries || is_bounded || overtakes_too_often(finder, claimant, rival)) {
            struct bound bound = {is_bounded ? BOUND_REREADING : BOUND_OVERTAKING,
                                  site_of(finder->event_log, is_bounded ? index : rival)};
            if (!retries && has_conflict(finder, claimant, first, index))
                bounds_add(finder->history->bounds, bound);
            finder->omissions |= OMITTED_OVERTAKING;
            continue;
        }
        vertex possible = graph_join(&finder->history->graph, history_of(finder, rival)->started,
                                     free_for(finder, rival, index));
        finder_offer(finder, (struct alternative){.kind = TRY_TURN,
                                                  .position = granted->point,
                                                  .subject = rival,
                                                  .possible = possible,
                                                  .rival = NEVER});
    }
    if (!matters)
        g_array_set_size(finder->alternatives, before);
}

void finder_try_claims(struct finder *finder)
{
    struct contest *contest = finder->contest;
    if (!contest)
        return;
    const GArray *claims = contest->by_thread->pdata[finder->thread.owner];
    contest->in_any_order = reach_make(finder->thread.owner, NEVER);
    contest->in_any_order.ignores_turns = true;
    for (guint i = 0, rounds = 0; i < claims->len; i++) {
        const int *claim = &g_array_index(claims, int, i);
        rounds =
            i > 0 && rereads(finder, claim[-1], *claim) ? rounds + !contest->is_idle[claim[-1]] : 0;
        try_claim(finder, *claim, rounds >= REREADING_LIMIT);
    }
    reach_clear(&contest->in_any_order);
}
