#include "tools/mark/marking.h"

#include "checker/report/report.h"
#include "checker/text/terminal.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "tools/compile/language.h"
#include "tools/mark/results.h"

#include <errno.h>
#include <sys/stat.h>

#define CALL_THAT_MOVES_DATA                                                                       \
    "send|recv|bcast|gather|scatter|reduce|alltoall|scan|_r?put|_r?get$|accumulate|fetch_and|"     \
    "compare_and|_start|file_.*(read|write)|allocate_shared"

static void marking_free(void *pointer)
{
    struct marking *marking = pointer;
    attempt_clear(&marking->shown);
    g_list_free_full(marking->rules, g_free);
    g_free(marking->reason);
    g_free(marking->folder);
    g_free(marking);
}

/* The worst mark stands, with the first line of the first reason for it. */
G_GNUC_PRINTF(3, 4)
static void lower(struct marking *marking, enum mark mark, const char *format, ...)
{
    if (mark <= marking->mark && marking->reason)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_free(marking->reason);
    marking->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *end = strchrnul(marking->reason, '\n');
    *(end > marking->reason && end[-1] == ':' ? end - 1 : end) = '\0';
    marking->mark = mark;
}

static const char *text_of(const json_t *object, const char *member, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : otherwise;
}

static const char *first_message(const struct attempt *attempt)
{
    return text_of(json_array_get(json_object_get(attempt->report, "findings"), 0), "message",
                   "it has an error");
}

static void note_rules(struct marking *marking, const struct attempt *attempt)
{
    size_t index;
    json_t *finding;
    json_array_foreach (json_object_get(attempt->report, "findings"), index, finding) {
        const char *rule = text_of(finding, "rule", "");
        if (!g_list_find_custom(marking->rules, rule, (GCompareFunc)g_strcmp0))
            marking->rules =
                g_list_insert_sorted(marking->rules, g_strdup(rule), (GCompareFunc)g_strcmp0);
    }
}

static struct attempt explore(const struct exercise *exercise, const struct marking *marking,
                              int ranks, const char *max_runs)
{
    g_autofree char *json = g_build_filename(marking->folder, "report.json", NULL);
    g_autofree char *schedule = g_strdup_printf("%s/%d-ranks.schedule", marking->folder, ranks);
    g_autoptr(GPtrArray) words = flags_new();
    flags_add(words, ARGUMENTS("explore", "-n", DECIMAL(ranks), "--save", schedule));
    flags_add(words, exercise->options);
    flags_add(words, ARGUMENTS("--max-runs", max_runs, "--"));
    flags_add(words, (const char *const *)marking->submission->command);
    if (*exercise->arguments && language_of_source(*exercise->arguments))
        flags_add(words, ARGUMENTS("--"));
    flags_add(words, exercise->arguments);
    return attempt_make((const char *const *)words->pdata, json, exercise->input,
                        exercise->seconds);
}

static bool prints_alike(const char *one, const char *other, bool any_order)
{
    g_autofree char *first = output_normalise(one, any_order);
    g_autofree char *second = output_normalise(other, any_order);
    return g_str_equal(first, second);
}

/* Lines that only come in another order are the same answer, unless one order is expected. */
static bool answer_varies(const struct exercise *exercise, const struct attempt *attempt)
{
    size_t index;
    json_t *outcome;
    json_array_foreach (json_object_get(json_object_get(attempt->report, "outcomes"), "listed"),
                        index, outcome) {
        g_autofree char *output =
            index > 0 ? attempt_replay(text_of(outcome, "schedule", ""), exercise->seconds) : NULL;
        if (output &&
            !prints_alike(output, attempt->output->str, exercise->any_order || !exercise->expected))
            return true;
    }
    return false;
}

static bool has_called(const struct attempt *attempt, const char *pattern)
{
    const char *name;
    json_t *count;
    json_object_foreach (json_object_get(attempt->report, "calls"), name, count)
        if (g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0))
            return true;
    return false;
}

/* A report does not count what a rank answers alone, such as MPI_Type_vector or MPI_Send_init. */
static bool uses_one_of(const char *list, const struct submission *submission,
                        const struct attempt *attempt)
{
    g_auto(GStrv) calls = g_strsplit(list, ",", -1);
    for (char **call = calls; *call; call++) {
        g_autofree char *pattern = g_strdup_printf("^%s(_c)?$", *call);
        bool is_counted = g_regex_match_simple("^(?!.*_(init|local)$).*(" CALL_THAT_MOVES_DATA ")",
                                               *call, G_REGEX_CASELESS, 0);
        if (has_called(attempt, pattern) ||
            (!is_counted && submission_names_call(submission, *call)))
            return true;
    }
    return false;
}

static void judge_calls(const struct exercise *exercise, struct marking *marking,
                        const struct attempt *attempt, int ranks)
{
    /* In a hello-world each rank prints something of its own. */
    if (ranks > 1 && attempt->voices < ranks && !has_called(attempt, CALL_THAT_MOVES_DATA))
        lower(marking, MARK_FAIL, "its %d ranks never exchange any data", ranks);
    for (const char *const *calls = exercise->required; ranks > 1 && calls && *calls; calls++)
        if (!uses_one_of(*calls, marking->submission, attempt))
            lower(marking, MARK_FAIL, "with %d ranks it never calls %s", ranks, *calls);
}

static void judge(const struct exercise *exercise, struct marking *marking,
                  const struct attempt *attempt, int ranks)
{
    g_autofree char *with = g_strdup_printf("with %d rank%s", ranks, plural(ranks));
    bool has_ended = has_called(attempt, "finalize");
    note_rules(marking, attempt);
    if (attempt->status == EXIT_FINDINGS)
        lower(marking, MARK_FAIL, "%s: %s", with, first_message(attempt));
    else if (attempt->status == EXIT_INCONCLUSIVE)
        lower(marking, MARK_UNDECIDED, "%s: %s", with,
              has_ended ? text_of(attempt->report, "cut_short", "a bound was reached")
                        : "it did not end within the time limit");
    else if (attempt->status != EXIT_CLEAN)
        lower(marking, MARK_DID_NOT_RUN, "%s",
              text_of(attempt->report, "failure", attempt->text->str));
    if (attempt->status != EXIT_CLEAN && !(attempt->status == EXIT_INCONCLUSIVE && has_ended))
        return;
    judge_calls(exercise, marking, attempt, ranks);
    if (answer_varies(exercise, attempt))
        lower(marking, MARK_FAIL, "%s: its answer depends on the schedule", with);
    if (exercise->expected &&
        !prints_alike(attempt->output->str, exercise->expected, exercise->any_order))
        lower(marking, MARK_WRONG_OUTPUT, "%s: its output is not the expected one", with);
}

/* Fewer ranks, where that can be, still divide whatever the exercise's number divides. */
static int other_count(const struct exercise *exercise)
{
    int ranks = g_array_index(exercise->rank_counts, int, 0);
    if (exercise->rank_counts->len > 1 || exercise->is_for_one_count || ranks == 1)
        return 0;
    return ranks >= 4 && ranks % 2 == 0 ? ranks / 2 : 2 * ranks;
}

/* It has given up by itself, or has left its work undone. */
static bool has_declined(const struct attempt *attempt)
{
    if (attempt->status != EXIT_FINDINGS)
        return attempt->status == EXIT_CLEAN && !has_called(attempt, CALL_THAT_MOVES_DATA);
    /* Python also exits with an error at an exception that the program did not mean. */
    if (strstr(attempt->text->str, "Traceback (most recent call last)"))
        return g_regex_match_simple("^ +(raise|assert)\\b", attempt->text->str,
                                    G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    const json_t *finding = json_array_get(json_object_get(attempt->report, "findings"), 0);
    return g_strv_contains(ARGUMENTS("rank-aborted", "rank-failed", "exit-without-finalize"),
                           text_of(finding, "rule", "")) ||
           (strstr(first_message(attempt), "SIGABRT") && strstr(attempt->text->str, "Assertion"));
}

/* A right answer may depend on the number of ranks too, so a change alone says nothing. */
static void judge_other_count(const struct exercise *exercise, struct marking *marking)
{
    int usual = g_array_index(exercise->rank_counts, int, 0), ranks = other_count(exercise);
    struct attempt other = explore(exercise, marking, ranks, "1");
    bool changes = has_called(&other, "finalize") && marking->shown.voices == 1 &&
                   !prints_alike(marking->shown.output->str, other.output->str, true);
    if (has_declined(&other)) {
        if (other.status == EXIT_FINDINGS || changes)
            lower(marking, MARK_PASS, "it declines to run with %d ranks", ranks);
    } else if (other.status == EXIT_FINDINGS) {
        lower(marking, MARK_FAIL, "with %d ranks: %s", ranks, first_message(&other));
    } else if (changes && usual > 2 && submission_divides_by(marking->submission, usual)) {
        lower(marking, MARK_FAIL, "with %d ranks: its answer changes, and it has %d built in",
              ranks, usual);
    } else if (changes && exercise->expected) {
        lower(marking, MARK_PASS, "with %d ranks it prints something else", ranks);
    }
    if (marking->mark == MARK_PASS) {
        attempt_clear(&other);
        return;
    }
    note_rules(marking, &other);
    attempt_clear(&marking->shown);
    marking->shown = other;
}

static void mark_submission(const struct exercise *exercise, struct marking *marking)
{
    for (guint i = 0; i < exercise->rank_counts->len && marking->mark <= MARK_UNDECIDED; i++) {
        int ranks = g_array_index(exercise->rank_counts, int, i);
        struct attempt attempt = explore(exercise, marking, ranks, exercise->max_runs);
        enum mark before = marking->mark;
        judge(exercise, marking, &attempt, ranks);
        bool decides = before == MARK_PASS || marking->mark > before;
        attempt_clear(decides ? &marking->shown : &attempt);
        if (decides)
            marking->shown = attempt;
    }
    if (marking->mark == MARK_PASS && other_count(exercise))
        judge_other_count(exercise, marking);
    if (marking->mark > MARK_UNDECIDED && marking->mark != MARK_DID_NOT_RUN && !exercise->input &&
        submission_reads_input(marking->submission)) {
        g_clear_pointer(&marking->reason, g_free);
        lower(marking, MARK_UNDECIDED, "it reads input, and none was given: see --input");
    }
}

GPtrArray *markings_make(const struct exercise *exercise, const GPtrArray *submissions,
                         GError **error)
{
    g_autoptr(GPtrArray) markings = g_ptr_array_new_with_free_func(marking_free);
    for (guint i = 0; i < submissions->len; i++) {
        const struct submission *submission = submissions->pdata[i];
        struct marking *marking = g_new0(struct marking, 1);
        g_ptr_array_add(markings, marking);
        marking->submission = submission;
        marking->folder = g_build_filename(exercise->results, submission->name, NULL);
        if (g_mkdir_with_parents(marking->folder, ACCESSPERMS) != 0) {
            refuse(error, "cannot make %s: %s", marking->folder, g_strerror(errno));
            return NULL;
        }
        if (interruption_is_due())
            lower(marking, MARK_UNDECIDED, "it was not tried: %s", interruption_reason());
        else if (submission->problem)
            lower(marking, MARK_DID_NOT_RUN, "%s", submission->problem);
        else
            mark_submission(exercise, marking);
        if (!results_write(marking, error))
            return NULL;
        attempt_clear(&marking->shown);
    }
    return g_steal_pointer(&markings);
}
