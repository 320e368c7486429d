#include "checker/deadlock/candidate.h"

#include "checker/findings/ranks.h"
#include "core/common/hash.h"

static const struct wait_node *node_of(const struct stuck_state *stuck,
                                       const struct replay_thread *thread)
{
    return wait_graph_node(stuck->graph, thread->index);
}

static struct rank_id id_of(const struct process *process)
{
    return (struct rank_id){process->job->index, process->rank};
}

static char *name_ranks(GArray *ranks)
{
    GString *text = g_string_new(NULL);
    ranks_describe(ranks, text);
    g_array_unref(ranks);
    return g_string_free(text, false);
}

static const char *const *keep_arguments(struct candidate *candidate, const char *const *words)
{
    char **arguments = g_strdupv((char **)words);
    g_ptr_array_add(candidate->arguments, arguments);
    return (const char *const *)arguments;
}

#define HIDDEN_DEADLOCK RULE_DEADLOCK_WITHOUT_BUFFERING /* for the names of its family */

static int label_of(const struct replay_operation *operation)
{
    switch (operation->kind) {
    case OPERATION_SEND:
        return LABEL(HIDDEN_DEADLOCK, sends);
    case OPERATION_RECEIVE:
        return LABEL(HIDDEN_DEADLOCK, receives);
    case OPERATION_COLLECTIVE:
        return LABEL(HIDDEN_DEADLOCK, gathers);
    default:
        return operation->lock    ? LABEL(HIDDEN_DEADLOCK, locks)
               : operation->reads ? LABEL(HIDDEN_DEADLOCK, reads)
                                  : LABEL(HIDDEN_DEADLOCK, waits);
    }
}

static void locate(struct candidate *candidate, const struct stuck_state *stuck,
                   const struct replay_thread *thread)
{
    const struct replay_operation *operation = thread->head->operation;
    GArray *ranks = ranks_new();
    ranks_add(ranks, id_of(cycle_next(stuck->replay, stuck->graph, thread)->real->process));

    bool on_cycle = node_of(stuck, thread)->on_cycle;
    struct location location =
        labelled(process_location(thread->real->process, thread->head->site),
                 on_cycle ? label_of(operation) : LABEL(HIDDEN_DEADLOCK, bystander));
    if (on_cycle)
        location = location_on(location, operation->communicator);
    int tag = replay_is_message(operation) ? operation->envelope.tag : 0;
    g_autofree char *names = name_ranks(ranks);
    location.arguments = keep_arguments(
        candidate,
        OWN_ARGUMENTS(HIDDEN_DEADLOCK, .own_peer = names,
                      .own_tag = tag == MPI_ANY_TAG ? "MPI_ANY_TAG" : DECIMAL(tag),
                      .own_bytes = DECIMAL(replay_is_message(operation) ? operation->bytes : 0)));
    g_array_append_val(candidate->locations, location);
    if (on_cycle && operation->site != thread->head->site) {
        location.site = operation->site;
        location.label = LABEL(HIDDEN_DEADLOCK, started);
        g_array_append_val(candidate->locations, location);
    }
}

/* Those that an MPI could have let through come first, and bystanders last. */
static int importance(const struct stuck_state *stuck, const struct replay_thread *thread)
{
    const struct wait_node *node = node_of(stuck, thread);
    return !node->leads_to_cycle ? 0 : !node->on_cycle ? 1 : 2 + thread->head->operation->optional;
}

static void make_finding(struct candidate *candidate, const struct stuck_state *stuck)
{
    GArray *ranks = ranks_new();
    bool buffers = false;
    bool gathers = false;
    for (int level = 3; level > 0; level--) {
        for (int id = 0; id < (int)stuck->replay->first_threads->len; id++) {
            for (const struct replay_thread *thread = replay_first_thread(stuck->replay, id);
                 thread; thread = thread->sibling) {
                if (importance(stuck, thread) != level)
                    continue;
                locate(candidate, stuck, thread);
                if (level > 1)
                    ranks_add(ranks, id_of(thread->real->process));
                *(thread->head->operation->kind == OPERATION_COLLECTIVE ? &gathers : &buffers) |=
                    level == 3;
            }
        }
    }
    const char *verb = ranks->len == 1 ? "waits for itself" : "wait for each other";
    g_autofree char *names = name_ranks(ranks);
    struct hidden_deadlock_rules rule = gathers && !buffers
                                            ? RULE_DEADLOCK_IF_COLLECTIVE_SYNCHRONISES
                                            : RULE_DEADLOCK_WITHOUT_BUFFERING;
    candidate->finding =
        *FINDING(rule, (void *)candidate->locations->data, candidate->locations->len,
                 .cycle = names, .verb = verb, .collective = gathers ? "collective" : NULL);
    candidate->finding.arguments = keep_arguments(candidate, candidate->finding.arguments);
}

/* A key for the operation or wait with that count. */
static struct answer moment_of(const struct thread *thread, uint32_t count)
{
    return (struct answer){.job = thread->process->job->index,
                           .rank = thread->process->rank,
                           .thread = thread->index,
                           .count = count};
}

static guint hash_moment(gconstpointer key)
{
    const struct answer *answer = key;
    return (guint)answer->rank * 7919 + answer->count;
}

static gboolean is_same_moment(gconstpointer left, gconstpointer right)
{
    const struct answer *a = left;
    const struct answer *b = right;
    return a->job == b->job && a->rank == b->rank && a->thread == b->thread && a->count == b->count;
}

static GHashTable *moments_new(void)
{
    return g_hash_table_new_full(hash_moment, is_same_moment, g_free, NULL);
}

static void moments_put(GHashTable *moments, struct answer moment, guint value)
{
    g_hash_table_insert(moments, g_memdup2(&moment, sizeof moment), GUINT_TO_POINTER(value));
}

/* Has each operation that is posted and incomplete, and maps each stuck thread, as the moment with
 * count 0, to the count of its wait. */
static GHashTable *list_frontier(const struct replay *replay)
{
    GHashTable *frontier = moments_new();
    for (const struct replay_operation *operation = replay->last_made; operation;
         operation = operation->made_before) {
        if (operation->holds > 0 && !operation->complete && operation->posted && operation->count)
            moments_put(frontier, moment_of(operation->thread->real, operation->count), 0);
        if (operation->waiter)
            moments_put(frontier, moment_of(operation->waiter->real, 0), operation->await.count);
    }
    return frontier;
}

static bool is_started(GHashTable *frontier, struct answer moment)
{
    uint32_t count = moment.count;
    moment.count = 0;
    uint32_t stuck_at = GPOINTER_TO_UINT(g_hash_table_lookup(frontier, &moment));
    return stuck_at == 0 || count < stuck_at;
}

/* The turn of each claim among those that the replay has made. Those that it waits for come last.
 */
static GHashTable *list_turns(const GArray *grants, GHashTable *frontier)
{
    GHashTable *turns = moments_new();
    g_autoptr(GHashTable) granted = g_hash_table_new(NULL, NULL);
    for (int waiting = 0; waiting <= 1; waiting++) {
        for (guint i = 0; i < grants->len; i++) {
            const struct grant *grant = &g_array_index(grants, struct grant, i);
            struct answer moment = moment_of(grant->thread, grant->count);
            if (!is_started(frontier, moment) ||
                g_hash_table_contains(frontier, &moment) != waiting)
                continue;
            void *resource = GSIZE_TO_POINTER(grant->resource);
            guint turn = GPOINTER_TO_UINT(g_hash_table_lookup(granted, resource));
            moments_put(turns, moment, turn);
            g_hash_table_insert(granted, resource, GUINT_TO_POINTER(turn + !waiting));
        }
    }
    return turns;
}

/* The choices of the run that the replay has made too. */
static void keep_choices(GArray *answers, const struct stuck_state *stuck)
{
    g_autoptr(GHashTable) frontier = list_frontier(stuck->replay);
    g_autoptr(GHashTable) turns = list_turns(stuck->grants, frontier);
    for (guint i = 0; i < stuck->choices->len; i++) {
        struct answer answer = *answers_at(stuck->choices, i);
        void *turn = NULL;
        bool is_made =
            answer.kind == CHOICE_TURN
                ? g_hash_table_lookup_extended(turns, &answer, NULL, &turn)
                : answer.kind == CHOICE_TASK || answer.kind == CHOICE_FURTHER ||
                      (is_started(frontier, answer) &&
                       (answer.kind == CHOICE_EARLY || !g_hash_table_contains(frontier, &answer)));
        if (answer.kind == CHOICE_TURN)
            answer.value = GPOINTER_TO_INT(turn);
        if (is_made)
            g_array_append_val(answers, answer);
    }
}

void candidate_deny(struct candidate *candidate, struct replay_operation *operation)
{
    if (!operation->optional || operation->complete || operation->denied_in == candidate)
        return;
    bool gathers = operation->kind == OPERATION_COLLECTIVE;
    struct answer answer = moment_of(operation->thread->real, operation->count);
    answer.name = operation->name;
    answer.last_attempt = operation->name.attempt;
    answer.kind = gathers ? CHOICE_SYNC : CHOICE_BUFFER;
    answer.value = gathers;
    answer.site = operation->site;
    g_array_append_val(candidate->answers, answer);
    operation->denied_in = candidate;
}

void candidate_deny_all(struct candidate *candidate, const struct stuck_state *stuck)
{
    for (guint i = 0; i < stuck->replay->threads->len; i++) {
        const struct replay_thread *thread = stuck->replay->threads->pdata[i];
        if (!thread->head || (stuck->firm_only && !node_of(stuck, thread)->leads_to_cycle))
            continue;
        candidate_deny(candidate, thread->head->operation);
        for (guint k = 0; thread->head->rivals && k < thread->head->rivals->len; k++)
            candidate_deny(candidate, thread->head->rivals->pdata[k]);
    }
}

uint64_t stuck_state_lines(const struct stuck_state *stuck)
{
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    uint64_t digest = 0;
    for (guint i = 0; i < stuck->replay->threads->len; i++) {
        const struct replay_thread *thread = stuck->replay->threads->pdata[i];
        if (node_of(stuck, thread)->on_cycle && g_hash_table_add(sites, (void *)thread->head->site))
            digest += hash_mix((uintptr_t)thread->head->site, 1);
    }
    return digest;
}

static struct candidate *new_empty(void)
{
    struct candidate *candidate = g_new0(struct candidate, 1);
    candidate->answers = answers_new();
    candidate->locations = g_array_new(false, false, sizeof(struct location));
    candidate->arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    return candidate;
}

struct candidate *candidate_of_finding(const struct finding *finding)
{
    struct candidate *candidate = new_empty();
    for (int i = 0; i < finding->location_count; i++) {
        struct location location = finding->locations[i];
        location.arguments = keep_arguments(candidate, location.arguments);
        g_array_append_val(candidate->locations, location);
    }
    candidate->finding =
        (struct finding){finding->rule, keep_arguments(candidate, finding->arguments),
                         (void *)candidate->locations->data, finding->location_count};
    return candidate;
}

struct candidate *candidate_new(const struct stuck_state *stuck)
{
    struct candidate *candidate = new_empty();
    candidate->lines = stuck_state_lines(stuck);
    make_finding(candidate, stuck);
    keep_choices(candidate->answers, stuck);
    candidate_deny_all(candidate, stuck);
    return candidate;
}

void candidate_free(struct candidate *candidate)
{
    g_array_unref(candidate->answers);
    g_array_unref(candidate->locations);
    g_ptr_array_unref(candidate->arguments);
    g_free(candidate);
}
