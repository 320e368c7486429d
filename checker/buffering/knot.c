#include "checker/buffering/knot.h"

#include "checker/findings/ranks.h"

#include <mpi.h>

enum { LABEL_SENDS, LABEL_RECEIVES, LABEL_GATHERS, LABEL_STARTED, LABEL_BYSTANDER };

/* The process that has to move before the operation can complete, or -1. */
static int awaited_process(const struct mirror *mirror)
{
    if (mirror->gathering)
        return mirror->gathering->communicator
            ->processes[gathering_first_missing(mirror->gathering)];
    return mirror->partner ? mirror->partner->thread->real->process->id : mirror->peer_process;
}

static bool is_firm(const struct step *step)
{
    const struct mirror *mirror = step->mirror;
    if (step->poll || step->rivals || mirror->soft)
        return false;
    return mirror->gathering || mirror->postbox->wildcards == 0;
}

static struct shadow_thread *awaited_thread(const struct shadow *shadow,
                                            const struct shadow_thread *thread, bool firm_only)
{
    if (!thread->head || (firm_only && !is_firm(thread->head)))
        return NULL;
    int process = awaited_process(thread->head->mirror);
    if ((guint)process >= shadow->first_threads->len)
        return NULL;
    struct shadow_thread *awaited = shadow->first_threads->pdata[process];
    if (firm_only && awaited && awaited->real->process->threads->len > 1)
        return NULL;
    while (awaited && !awaited->head)
        awaited = awaited->sibling;
    return awaited;
}

bool knot_holds_firmly(const struct shadow *shadow, const struct shadow_thread *thread)
{
    const struct shadow_thread *at = thread;
    for (guint steps = 0; at && steps < shadow->threads->len; steps++)
        if ((at = awaited_thread(shadow, at, true)) == thread)
            return true;
    return false;
}

bool knot_mark(struct shadow *shadow, bool firm_only)
{
    for (guint i = 0; i < shadow->threads->len; i++) {
        struct shadow_thread *thread = shadow->threads->pdata[i];
        thread->visit = 0;
        thread->on_cycle = thread->leads_to_cycle = false;
    }
    bool found = false;
    for (int visit = 1; visit <= (int)shadow->threads->len; visit++) {
        struct shadow_thread *first = shadow->threads->pdata[visit - 1];
        struct shadow_thread *at = first;
        for (; at && at->visit == 0; at = awaited_thread(shadow, at, firm_only))
            at->visit = visit;
        if (!at || (at->visit != visit && !at->leads_to_cycle))
            continue;
        found = true;
        for (; at->visit == visit && !at->on_cycle; at = awaited_thread(shadow, at, firm_only))
            at->on_cycle = true;
        for (at = first; !at->leads_to_cycle; at = awaited_thread(shadow, at, firm_only))
            at->leads_to_cycle = true;
    }
    return found;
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

static const char *const *keep_arguments(struct suspect *suspect, char *first, const char *second,
                                         const char *third)
{
    char **arguments = g_strdupv((char **)ARGUMENTS(first, second, third));
    g_free(first);
    g_ptr_array_add(suspect->arguments, arguments);
    return (const char *const *)arguments;
}

static void locate(struct suspect *suspect, const struct shadow *shadow,
                   const struct shadow_thread *thread)
{
    const struct mirror *mirror = thread->head->mirror;
    const struct process *process = thread->real->process;
    const struct shadow_thread *awaited = awaited_thread(shadow, thread, false);
    GArray *ranks = ranks_new();
    ranks_add(ranks, id_of(awaited->real->process));

    int label = !thread->on_cycle                ? LABEL_BYSTANDER
                : mirror->gathering              ? LABEL_GATHERS
                : mirror->kind == OPERATION_SEND ? LABEL_SENDS
                                                 : LABEL_RECEIVES;
    struct location location = process_location(process, thread->head->site, label);
    location.arguments = keep_arguments(
        suspect, name_ranks(ranks),
        mirror->tag == MPI_ANY_TAG ? "MPI_ANY_TAG" : DECIMAL(mirror->tag), DECIMAL(mirror->bytes));
    g_array_append_val(suspect->locations, location);
    if (thread->on_cycle && mirror->site != thread->head->site) {
        location.site = mirror->site;
        location.label = LABEL_STARTED;
        g_array_append_val(suspect->locations, location);
    }
}

/* Those that an MPI could have let through come first, and bystanders last. */
static int importance(const struct shadow_thread *thread)
{
    return !thread->leads_to_cycle ? 0 : !thread->on_cycle ? 1 : 2 + thread->head->mirror->optional;
}

static void make_finding(struct suspect *suspect, const struct shadow *shadow)
{
    GArray *ranks = ranks_new();
    bool buffers = false;
    bool gathers = false;
    for (int level = 3; level > 0; level--) {
        for (guint i = 0; i < shadow->first_threads->len; i++) {
            for (const struct shadow_thread *thread = shadow->first_threads->pdata[i]; thread;
                 thread = thread->sibling) {
                if (importance(thread) != level)
                    continue;
                locate(suspect, shadow, thread);
                if (thread->on_cycle)
                    ranks_add(ranks, id_of(thread->real->process));
                *(thread->head->mirror->gathering ? &gathers : &buffers) |= level == 3;
            }
        }
    }
    const char *verb = ranks->len == 1 ? "waits for itself" : "wait for each other";
    suspect->finding = (struct finding){
        .rule = gathers && !buffers ? RULE_DEADLOCK_IF_COLLECTIVE_SYNCHRONISES
                                    : RULE_DEADLOCK_WITHOUT_BUFFERING,
        .arguments = keep_arguments(suspect, name_ranks(ranks), verb, gathers ? "collective" : ""),
        .locations = (const struct location *)(void *)suspect->locations->data,
        .location_count = (int)suspect->locations->len};
}

static struct answer answer_about(const struct mirror *mirror)
{
    const struct thread *thread = mirror->thread->real;
    return (struct answer){.job = thread->process->job->index,
                           .rank = thread->process->rank,
                           .thread = thread->index,
                           .name = mirror->name,
                           .last_attempt = mirror->name.attempt,
                           .kind = mirror->gathering ? CHOICE_SYNC : CHOICE_BUFFER,
                           .value = mirror->gathering != NULL,
                           .site = mirror->site,
                           .count = mirror->count};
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

/* Maps each operation that is posted and incomplete to itself, and each stuck thread, as the
 * moment with count 0, to the count of its wait. */
static GHashTable *list_frontier(const struct shadow *shadow)
{
    GHashTable *frontier = g_hash_table_new_full(hash_moment, is_same_moment, g_free, NULL);
    for (const struct mirror *mirror = shadow->last_made; mirror; mirror = mirror->made_before) {
        if (mirror->holds == 0 || mirror->complete || !mirror->posted)
            continue;
        struct answer moment = answer_about(mirror);
        g_hash_table_add(frontier, g_memdup2(&moment, sizeof moment));
        if (mirror->waiter) {
            moment.count = 0;
            moment.thread = mirror->waiter->real->index;
            g_hash_table_insert(frontier, g_memdup2(&moment, sizeof moment),
                                GUINT_TO_POINTER(mirror->await.count));
        }
    }
    return frontier;
}

/* The choices of the run that the shadow has made too. */
static void keep_choices(GArray *answers, const struct shadow *shadow, const GArray *log)
{
    g_autoptr(GHashTable) frontier = list_frontier(shadow);
    for (guint i = 0; i < log->len; i++) {
        struct answer thread = *answers_at(log, i);
        thread.count = 0;
        uint32_t stuck_at = GPOINTER_TO_UINT(g_hash_table_lookup(frontier, &thread));
        if ((stuck_at == 0 || answers_at(log, i)->count < stuck_at) &&
            !g_hash_table_contains(frontier, answers_at(log, i)))
            g_array_append_vals(answers, answers_at(log, i), 1);
    }
}

static void deny(GArray *answers, const struct mirror *mirror)
{
    struct answer answer = answer_about(mirror);
    if (mirror->optional && !mirror->complete)
        g_array_append_val(answers, answer);
}

struct suspect *knot_describe(const struct shadow *shadow, const GArray *log, bool firm_only)
{
    struct suspect *suspect = g_new0(struct suspect, 1);
    suspect->answers = answers_new();
    suspect->locations = g_array_new(false, false, sizeof(struct location));
    suspect->arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    make_finding(suspect, shadow);

    keep_choices(suspect->answers, shadow, log);
    for (guint i = 0; i < shadow->threads->len; i++) {
        const struct shadow_thread *thread = shadow->threads->pdata[i];
        if (!thread->head || (firm_only && !thread->leads_to_cycle))
            continue;
        deny(suspect->answers, thread->head->mirror);
        for (guint k = 0; thread->head->rivals && k < thread->head->rivals->len; k++)
            deny(suspect->answers, thread->head->rivals->pdata[k]);
    }
    return suspect;
}

void suspect_free(struct suspect *suspect)
{
    g_array_unref(suspect->answers);
    g_array_unref(suspect->locations);
    g_ptr_array_unref(suspect->arguments);
    g_free(suspect);
}
