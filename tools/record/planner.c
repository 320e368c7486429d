#include "tools/record/planner.h"

#include "checker/schedule/words.h"
#include "checker/symbols/symbols.h"
#include "core/system/files.h"
#include "tools/record/logs.h"
#include "tools/record/plan.h"

#include <inttypes.h>

enum { LINES_SHOWN = 12, SEVERAL_THREADS = -1 };

/* Why a choice was not forced. The first two are those of enum progress. */
enum reason { REASON_UNREACHED, REASON_AWAITED, REASON_UNFORCEABLE, REASONS };

/* The choices of one kind at one place in the source. */
struct line {
    char *description;
    uint64_t unforceable;
};

struct rank_plan {
    GArray *directives;
    int other_thread; /* the one beside thread 0 that communicates; 0, or SEVERAL_THREADS */
};

struct planner {
    struct observer observer;
    GHashTable *calls;        /* from a name to its enum recorded_call, plus one */
    GArray *lines;            /* of struct line */
    GHashTable *site_lines;   /* from a site and kind to their line, plus one */
    GHashTable *line_numbers; /* the same from a description */
    GArray *ranks;
    const struct operation *new_send; /* it is not yet known whether it is buffered */
    bool synchronises;
};

static guint line_of(struct planner *planner, const struct site *site, enum choice_kind kind)
{
    guint64 key = (uintptr_t)site * CHOICE_KINDS + kind;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(planner->site_lines, &key));
    if (number > 0)
        return number - 1;
    g_autofree char *place = frame_describe(symbols_frame(site));
    g_autofree char *description = g_strdup_printf("`%s` of %s at %s", choice_words[kind].name,
                                                   site && site->call ? site->call : "MPI", place);
    if (!(number = GPOINTER_TO_UINT(g_hash_table_lookup(planner->line_numbers, description)))) {
        g_array_append_val(planner->lines, ((struct line){description}));
        number = planner->lines->len;
        g_hash_table_insert(planner->line_numbers, g_steal_pointer(&description),
                            GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(planner->site_lines, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(number));
    return number - 1;
}

static void give_up_line(struct planner *planner, guint line)
{
    g_array_index(planner->lines, struct line, line).unforceable++;
}

static void give_up(struct planner *planner, const struct site *site, enum choice_kind kind)
{
    give_up_line(planner, line_of(planner, site, kind));
}

/* NULL for a process that was spawned. */
static struct rank_plan *plan_of(struct planner *planner, const struct thread *thread)
{
    const struct process *process = thread->process;
    if (process->job->index > 0)
        return NULL;
    while (planner->ranks->len < (guint)process->job->size)
        g_array_append_val(
            planner->ranks,
            ((struct rank_plan){g_array_new(false, false, sizeof(struct directive))}));
    return &g_array_index(planner->ranks, struct rank_plan, process->rank);
}

/* The arguments of a persistent request are fixed when it is made, and those of a nonblocking
 * collective or an exchange in place have no other form to take. */
static bool can_force(enum recorded_call call, enum action action, bool is_blocking)
{
    if (action == ACTION_SYNCHRONISE)
        return is_blocking;
    if (action == ACTION_UNBUFFERED)
        return call == RECORDED_SEND || call == RECORDED_ISEND || call == RECORDED_SENDRECV ||
               call == RECORDED_RSEND || call == RECORDED_IRSEND;
    return action == ACTION_LOSE_CANCEL || (call != RECORDED_START && call != RECORDED_STARTALL);
}

/* The tries of a poll follow one another, so all but the last can be dropped. */
static void add(struct planner *planner, const struct choice *choice, enum action action, int value)
{
    struct rank_plan *plan = plan_of(planner, choice->thread);
    int call = GPOINTER_TO_INT(g_hash_table_lookup(planner->calls, choice->name.call)) - 1;
    guint line = line_of(planner, choice->site, choice->kind);
    if (!plan || call < 0 ||
        !can_force(call, action, choice->operation && choice->operation->blocking)) {
        give_up_line(planner, line);
        return;
    }
    struct directive directive = {(uint8_t)call,
                                  choice->thread->index > 0,
                                  action,
                                  .nth = choice->name.nth,
                                  .misses = choice->name.attempt - (value != DIRECTIVE_NO_VALUE),
                                  .value = value,
                                  .line = line};
    GArray *directives = plan->directives;
    struct directive *last = directives->len > 0
                                 ? &g_array_index(directives, struct directive, directives->len - 1)
                                 : NULL;
    if (last && last->value == DIRECTIVE_NO_VALUE &&
        directive_key(last) == directive_key(&directive))
        *last = directive;
    else
        g_array_append_val(directives, directive);
    planner->synchronises |= action == ACTION_SYNCHRONISE;
}

static void add_for(struct planner *planner, const struct operation *operation,
                    enum choice_kind kind, enum action action, int value)
{
    struct choice choice = operation_choice(operation, kind);
    add(planner, &choice, action, value);
}

static void settle_send(struct planner *planner)
{
    const struct operation *send = g_steal_pointer(&planner->new_send);
    if (send && !send->buffered)
        add_for(planner, send, CHOICE_BUFFER, ACTION_UNBUFFERED, true);
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    settle_send(CONTAINER_OF(observer, struct planner, observer));
}

static void run_ended(struct observer *observer)
{
    settle_send(CONTAINER_OF(observer, struct planner, observer));
}

static void started(struct observer *observer, const struct operation *operation)
{
    struct planner *planner = CONTAINER_OF(observer, struct planner, observer);
    settle_send(planner);
    struct rank_plan *plan = plan_of(planner, operation->thread);
    int thread = operation->thread->index;
    if (plan && thread > 0 && plan->other_thread != thread)
        plan->other_thread = plan->other_thread == 0 ? thread : SEVERAL_THREADS;
    if (operation->class->kind == OPERATION_SEND && !operation->internal &&
        (operation->mode == SEND_STANDARD || operation->mode == SEND_READY))
        planner->new_send = operation;
}

static void cancelled(struct observer *observer, const struct thread *thread,
                      const struct operation *operation)
{
    struct planner *planner = CONTAINER_OF(observer, struct planner, observer);
    bool has_won = operation->result.flags & COMPLETION_CANCELLED;
    if (operation->class->kind == OPERATION_RECEIVE)
        add_for(planner, operation, CHOICE_CANCEL, has_won ? ACTION_WIN_CANCEL : ACTION_LOSE_CANCEL,
                true);
    else if (has_won)
        give_up(planner, operation->site, CHOICE_CANCEL);
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    struct planner *planner = CONTAINER_OF(observer, struct planner, observer);
    enum choice_kind kind = choice->kind;
    int answer = choice->answer;
    bool is_among_locals = (kind == CHOICE_ANY || kind == CHOICE_READY) &&
                           g_str_has_suffix(choice->name.call, "+local");
    bool is_operations =
        kind == CHOICE_BUFFER || kind == CHOICE_CANCEL ||
        (kind == CHOICE_WITHHOLD && choice->operation->class->kind == OPERATION_RECEIVE);
    if (answer == CHOICE_LATER || is_operations ||
        (choice->operation && choice->operation->internal))
        return;
    if (kind == CHOICE_MATCH)
        add(planner, choice, ACTION_SOURCE, answer);
    else if (kind == CHOICE_ANY && !is_among_locals)
        add(planner, choice, ACTION_REQUEST, answer);
    else if (kind == CHOICE_READY && !is_among_locals && (answer || choice->thread->wait.poll))
        add(planner, choice, ACTION_REQUEST, answer ? (int)choice->part : DIRECTIVE_NO_VALUE);
    else if (kind == CHOICE_SYNC && answer)
        add(planner, choice, ACTION_SYNCHRONISE, true);
    else if (kind == CHOICE_TURN || (answer != by_default && kind != CHOICE_SYNC &&
                                     (kind != CHOICE_READY || is_among_locals)))
        give_up(planner, choice->site, kind);
}

struct planner *planner_new(void)
{
    _Static_assert((int)CHOICE_NONE == DIRECTIVE_NO_VALUE, "an answer serves as a value");
    struct planner *planner = g_new(struct planner, 1);
    *planner = (struct planner){
        .observer = {.committed = committed,
                     .started = started,
                     .cancelled = cancelled,
                     .chose = chose,
                     .run_ended = run_ended},
        .calls = g_hash_table_new(g_str_hash, g_str_equal),
        .lines = g_array_new(false, false, sizeof(struct line)),
        .site_lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .line_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .ranks = g_array_new(false, false, sizeof(struct rank_plan))};
    for (int call = 0; call < RECORDED_CALLS; call++)
        g_hash_table_insert(planner->calls, (char *)recorded_call_names[call],
                            GINT_TO_POINTER(call + 1));
    return planner;
}

void planner_free(struct planner *planner)
{
    for (guint rank = 0; rank < planner->ranks->len; rank++)
        g_array_unref(g_array_index(planner->ranks, struct rank_plan, rank).directives);
    g_array_unref(planner->ranks);
    g_array_unref(planner->lines);
    g_hash_table_unref(planner->line_numbers);
    g_hash_table_unref(planner->site_lines);
    g_hash_table_unref(planner->calls);
    g_free(planner);
}

struct observer *planner_observer(struct planner *planner)
{
    return &planner->observer;
}

/* Of one call: the requests that it returns in order, and then its latest try in vain. */
static int compare_directives(const void *one, const void *other)
{
    const struct directive *a = one, *b = other;
    if (directive_key(a) != directive_key(b))
        return directive_key(a) < directive_key(b) ? -1 : 1;
    if (a->value != b->value)
        return (uint32_t)a->value < (uint32_t)b->value ? -1 : 1;
    return (a->misses < b->misses) - (a->misses > b->misses);
}

/* The recorder numbers threads by their first calls, so it can tell only two apart. */
static void append_directives(struct planner *planner, struct rank_plan *plan, GString *file)
{
    g_array_sort(plan->directives, compare_directives);
    for (guint i = 0; i < plan->directives->len; i++) {
        const struct directive *directive = &g_array_index(plan->directives, struct directive, i);
        if (i > 0 && directive->value == DIRECTIVE_NO_VALUE &&
            directive_key(directive) == directive_key(directive - 1))
            continue;
        if (directive->thread > 0 && plan->other_thread == SEVERAL_THREADS)
            give_up_line(planner, directive->line);
        else
            g_string_append_len(file, (const char *)directive, sizeof *directive);
    }
}

bool planner_write(struct planner *planner, const char *folder, bool yields, GError **error)
{
    for (guint rank = 0; rank < planner->ranks->len; rank++) {
        g_autoptr(GString) file = g_string_new(NULL);
        append_directives(planner, &g_array_index(planner->ranks, struct rank_plan, rank), file);
        struct plan_header header;
        memset(&header, 0, sizeof header);
        header.count = (uint32_t)(file->len / sizeof(struct directive));
        header.yields = yields;
        header.synchronises = planner->synchronises;
        g_string_prepend_len(file, (const char *)&header, sizeof header);
        g_autofree char *path = g_strdup_printf(PLAN_NAME_FORMAT, folder, (int)rank);
        if (!g_file_set_contents_full(path, file->str, (gssize)file->len, G_FILE_SET_CONTENTS_NONE,
                                      0600, error))
            return false;
    }
    return true;
}

static bool review_rank(const struct planner *planner, const char *path,
                        struct plan_outcome *outcome, uint64_t (*counts)[REASONS], GError **error)
{
    g_autofree char *contents = NULL;
    gsize bytes;
    if (!g_file_get_contents(path, &contents, &bytes, error))
        return false;
    const struct plan_header *header = (const void *)contents;
    const struct directive *directives = (const void *)(header + 1);
    if (bytes < sizeof *header || bytes - sizeof *header != header->count * sizeof *directives)
        return refuse(error, "%s is damaged", path);
    outcome->all_wait &= header->is_waiting;
    outcome->moved_at = larger(outcome->moved_at, header->moved_at);
    outcome->planned += header->count;
    for (const struct directive *each = directives; each < directives + header->count; each++) {
        outcome->awaited += each->progress == PROGRESS_AWAITED;
        if (each->progress >= PROGRESS_FORCED)
            outcome->forced++;
        else if (each->line < planner->lines->len)
            counts[each->line][each->progress]++;
    }
    return true;
}

static void describe(const struct planner *planner, uint64_t (*counts)[REASONS], GString *text)
{
    static const char *const words[REASONS] = {"not reached", "still awaited", "cannot be forced"};
    int lines = 0;
    for (int reason = REASONS; reason-- > 0;)
        for (guint i = 0; i < planner->lines->len; i++)
            if (counts[i][reason] > 0 && lines++ < LINES_SHOWN)
                g_string_append_printf(text, "  %s: %" PRIu64 " %s\n", words[reason],
                                       counts[i][reason],
                                       g_array_index(planner->lines, struct line, i).description);
    if (lines > LINES_SHOWN)
        g_string_append_printf(text, "  and those of %d more places\n", lines - LINES_SHOWN);
}

bool planner_review(const struct planner *planner, const char *folder, struct plan_outcome *outcome,
                    GString *text, GError **error)
{
    *outcome = (struct plan_outcome){.all_wait = true};
    uint64_t(*counts)[REASONS] = g_malloc0_n(planner->lines->len, sizeof *counts);
    for (guint i = 0; i < planner->lines->len; i++) {
        counts[i][REASON_UNFORCEABLE] = g_array_index(planner->lines, struct line, i).unforceable;
        outcome->planned += counts[i][REASON_UNFORCEABLE];
    }
    bool is_read = true;
    for (guint rank = 0; is_read && rank < planner->ranks->len; rank++) {
        g_autofree char *path = g_strdup_printf(PLAN_NAME_FORMAT, folder, (int)rank);
        is_read = review_rank(planner, path, outcome, counts, error);
    }
    describe(planner, counts, text);
    g_free(counts);
    return is_read;
}
