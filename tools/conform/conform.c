#include "tools/conform/conform.h"

#include "checker/text/terminal.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "tools/conform/habits.h"
#include "tools/conform/test_pool.h"
#include "tools/conform/violation.h"

#include <sys/stat.h>

enum { HABIT_SECONDS = 120, HABIT_RANKS = 4 };

struct conformance_run {
    const struct conform_options *options;
    struct report *report;
    struct library library;
    int name_width;
    int counts[VERDICTS];
};

static GPtrArray *litmus_tests_of(const GPtrArray *programs)
{
    GPtrArray *litmus_tests = g_ptr_array_new_with_free_func((GDestroyNotify)litmus_test_free);
    for (guint i = 0; i < programs->len; i++)
        g_ptr_array_add(litmus_tests, litmus_test_new(programs->pdata[i]));
    return litmus_tests;
}

/* If the folder cannot be made, writing the file will say so. */
static const char *with_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, ACCESSPERMS);
    return path;
}

/* Returns the path of the program for a bug report, or NULL. */
static char *report_violation(struct conformance_run *conformance_run,
                              const struct litmus_test *litmus_test)
{
    struct diagnostic *diagnostic =
        report_add(conformance_run->report, violation_diagnose(litmus_test));
    if (!diagnostic)
        return NULL;
    g_autofree char *name =
        g_strdelimit(g_strconcat(litmus_test->litmus->name, ".c", NULL), "/", '-');
    g_autofree char *path = g_build_filename(conformance_run->options->results, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!violation_write_program(litmus_test, &conformance_run->library, with_folder(path),
                                 &error)) {
        report_fail(conformance_run->report, "%s", error->message);
        return NULL;
    }
    g_ptr_array_add(diagnostic->notes,
                    g_strconcat("a program to attach to a bug report: ", path, NULL));
    return g_steal_pointer(&path);
}

static json_t *outcomes_to_json(const GPtrArray *set, bool with_runs)
{
    json_t *list = json_array();
    for (guint i = 0; set && i < set->len; i++) {
        const struct outcome *outcome = set->pdata[i];
        json_array_append_new(list, with_runs ? json_pack("{ss si}", "outcome", outcome->text,
                                                          "launches", outcome->runs)
                                              : json_string(outcome->text));
    }
    return list;
}

static json_t *litmus_test_to_json(const struct litmus_test *litmus_test, const char *program)
{
    const struct litmus *litmus = litmus_test->litmus;
    return json_pack("{ss ss so* ss* ss* si si so so so*}", "name", litmus->name, "verdict",
                     verdict_name(litmus_test->verdict), "reason", json_text(litmus_test->reason),
                     "standard", litmus->standard, "rule", litmus->promise, "ranks", litmus->ranks,
                     "launches", litmus_test->launches, "allowed",
                     outcomes_to_json(litmus_test->allowed, false), "seen",
                     outcomes_to_json(litmus_test->seen, true), "program", json_text(program));
}

static void print_row(const struct conformance_run *conformance_run,
                      const struct litmus_test *litmus_test)
{
    const struct litmus *litmus = litmus_test->litmus;
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "%-*s  %-11s  ", conformance_run->name_width, litmus->name,
                    verdict_name(litmus_test->verdict));
    if (litmus_test->verdict == VERDICT_VIOLATES)
        g_string_append_printf(row, "%s: %s", litmus->standard, litmus->promise);
    else if (litmus_test->reason)
        g_string_append(row, litmus_test->reason);
    else if (litmus_test->allowed->len > 1)
        g_string_append_printf(row, "showed %u of %u allowed outcomes", litmus_test->seen->len,
                               litmus_test->allowed->len);
    g_autofree char *printable = text_printable(g_strchomp(row->str));
    fprintf(conformance_run->options->table, "%s\n", printable);
    fflush(conformance_run->options->table);
}

static json_t *report_litmus_test(struct conformance_run *conformance_run,
                                  const struct litmus_test *litmus_test)
{
    struct report *report = conformance_run->report;
    const char *name = litmus_test->litmus->name;
    enum verdict verdict = litmus_test->verdict;
    bool was_dropped = verdict == VERDICT_UNDECIDED && interruption_signal();
    conformance_run->counts[verdict]++;
    report->runs += !was_dropped;
    if (conformance_run->options->table && !was_dropped)
        print_row(conformance_run, litmus_test);
    if (litmus_test->failure)
        report_fail(report, "%s: %s", name, litmus_test->failure);
    if (verdict == VERDICT_UNDECIDED && !was_dropped)
        report_cut_short(report, "%s: %s", name, litmus_test->reason);
    if (verdict != VERDICT_VIOLATES)
        report_add_case(report, name, litmus_test->reason);
    g_autofree char *program =
        verdict == VERDICT_VIOLATES ? report_violation(conformance_run, litmus_test) : NULL;
    return litmus_test_to_json(litmus_test, program);
}

static void sum_up(const struct conformance_run *conformance_run)
{
    const int *counts = conformance_run->counts;
    g_autofree char *undecided = g_strdup_printf(", undecided: %d", counts[VERDICT_UNDECIDED]);
    report_remark(conformance_run->report, "conforms: %d, violates: %d, unsupported: %d%s",
                  counts[VERDICT_CONFORMS], counts[VERDICT_VIOLATES], counts[VERDICT_UNSUPPORTED],
                  counts[VERDICT_UNDECIDED] ? undecided : "");
    if (conformance_run->library.refusal)
        report_remark(conformance_run->report, "%s", conformance_run->library.refusal);
    if (counts[VERDICT_CONFORMS] + counts[VERDICT_VIOLATES] == 0 && !interruption_signal())
        report_cut_short(conformance_run->report, "no litmus program could be judged");
}

static void run_tests(struct conformance_run *conformance_run, const GPtrArray *tests)
{
    g_autoptr(GPtrArray) litmus_tests = litmus_tests_of(tests);
    struct test_pool *test_pool =
        test_pool_start(litmus_tests, &conformance_run->library, conformance_run->options->repeats,
                        conformance_run->options->jobs);
    json_t *list = json_array();
    for (guint i = 0; i < litmus_tests->len; i++) {
        test_pool_await(test_pool, litmus_tests->pdata[i]);
        json_array_append_new(list, report_litmus_test(conformance_run, litmus_tests->pdata[i]));
    }
    test_pool_free(test_pool);
    json_object_set_new(conformance_run->report->extra, "tests", list);
    sum_up(conformance_run);
}

/* One at a time, and with nothing beside them, since some depend on timing. */
static bool measure_habits(struct conformance_run *conformance_run, GError **error)
{
    g_autoptr(GPtrArray) programs = litmus_habits(error);
    if (!programs)
        return false;
    struct library *library = &conformance_run->library;
    library->limit_seconds += HABIT_SECONDS;
    g_autoptr(GPtrArray) measurements = litmus_tests_of(programs);
    for (guint i = 0; i < measurements->len; i++) {
        struct litmus *program = programs->pdata[i];
        program->ranks = MIN(program->ranks, MAX(library->most_ranks, 2)); /* two will do */
        litmus_test_measure(measurements->pdata[i], library);
    }
    if (interruption_signal())
        return true;

    const char *path = conformance_run->options->model;
    json_t *habits = habits_gather(measurements, library);
    json_object_set_new(conformance_run->report->extra, "habits", habits);
    g_autofree char *model = habits_to_model(habits, measurements, library);
    if (!file_write(with_folder(path), model, strlen(model), error))
        return false;
    g_autofree char *word = text_shell_word(path);
    report_remark(conformance_run->report, "imitate it:     mpisim run --model %s ...", word);
    return true;
}

void conform(const GPtrArray *tests, const struct conform_options *options, struct report *report)
{
    struct conformance_run conformance_run = {options, report};
    int most_ranks = options->model ? HABIT_RANKS : 1;
    for (guint i = 0; i < tests->len; i++) {
        const struct litmus *litmus = tests->pdata[i];
        most_ranks = MAX(most_ranks, litmus->ranks);
        conformance_run.name_width = MAX(conformance_run.name_width, (int)strlen(litmus->name));
    }

    g_autoptr(GError) error = NULL;
    if (library_open(&conformance_run.library, &options->library, most_ranks, &error)) {
        run_tests(&conformance_run, tests);
        if (options->model)
            measure_habits(&conformance_run, &error);
    }
    library_close(&conformance_run.library);
    if (interruption_signal())
        report_end_run(report, &(struct run_result){.signal = interruption_signal()});
    else if (error)
        report_fail(report, "%s", error->message);
}
