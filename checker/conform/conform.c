#include "checker/conform/conform.h"

#include "checker/conform/crew.h"
#include "checker/conform/habits.h"
#include "checker/conform/violation.h"
#include "checker/report/terminal.h"
#include "core/files/files.h"
#include "core/files/interruption.h"

#include <sys/stat.h>

enum { HABIT_SECONDS = 120, HABIT_RANKS = 4 };

struct sitting {
    const struct conform_options *options;
    struct report *report;
    struct library library;
    int name_width;
    int counts[VERDICTS];
};

static GPtrArray *examinations_of(const GPtrArray *programs)
{
    GPtrArray *examinations = g_ptr_array_new_with_free_func((GDestroyNotify)examination_free);
    for (guint i = 0; i < programs->len; i++)
        g_ptr_array_add(examinations, examination_new(programs->pdata[i]));
    return examinations;
}

/* If the folder cannot be made, writing the file will say so. */
static const char *with_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, ACCESSPERMS);
    return path;
}

/* Returns the path of the program for a bug report, or NULL. */
static char *report_violation(struct sitting *sitting, const struct examination *examination)
{
    struct diagnostic *diagnostic = report_add(sitting->report, violation_diagnose(examination));
    if (!diagnostic)
        return NULL;
    g_autofree char *name =
        g_strdelimit(g_strconcat(examination->litmus->name, ".c", NULL), "/", '-');
    g_autofree char *path = g_build_filename(sitting->options->results, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!violation_write_program(examination, &sitting->library, with_folder(path), &error)) {
        report_fail(sitting->report, "%s", error->message);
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

static json_t *examination_to_json(const struct examination *examination, const char *program)
{
    const struct litmus *litmus = examination->litmus;
    return json_pack("{ss ss so* ss* ss* si si so so so*}", "name", litmus->name, "verdict",
                     verdict_name(examination->verdict), "reason", json_text(examination->reason),
                     "standard", litmus->standard, "rule", litmus->promise, "ranks", litmus->ranks,
                     "launches", examination->launches, "allowed",
                     outcomes_to_json(examination->allowed, false), "seen",
                     outcomes_to_json(examination->seen, true), "program", json_text(program));
}

static void print_row(const struct sitting *sitting, const struct examination *examination)
{
    const struct litmus *litmus = examination->litmus;
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "%-*s  %-11s  ", sitting->name_width, litmus->name,
                    verdict_name(examination->verdict));
    if (examination->verdict == VERDICT_VIOLATES)
        g_string_append_printf(row, "%s: %s", litmus->standard, litmus->promise);
    else if (examination->reason)
        g_string_append(row, examination->reason);
    else if (examination->allowed->len > 1)
        g_string_append_printf(row, "showed %u of %u allowed outcomes", examination->seen->len,
                               examination->allowed->len);
    g_autofree char *printable = text_printable(g_strchomp(row->str));
    fprintf(sitting->options->table, "%s\n", printable);
    fflush(sitting->options->table);
}

static json_t *report_examination(struct sitting *sitting, const struct examination *examination)
{
    struct report *report = sitting->report;
    const char *name = examination->litmus->name;
    enum verdict verdict = examination->verdict;
    bool was_dropped = verdict == VERDICT_UNDECIDED && interruption_signal();
    sitting->counts[verdict]++;
    report->runs += !was_dropped;
    if (sitting->options->table && !was_dropped)
        print_row(sitting, examination);
    if (examination->failure)
        report_fail(report, "%s: %s", name, examination->failure);
    if (verdict == VERDICT_UNDECIDED && !was_dropped)
        report_cut_short(report, "%s: %s", name, examination->reason);
    if (verdict != VERDICT_VIOLATES)
        report_add_case(report, name, examination->reason);
    g_autofree char *program =
        verdict == VERDICT_VIOLATES ? report_violation(sitting, examination) : NULL;
    return examination_to_json(examination, program);
}

static void sum_up(const struct sitting *sitting)
{
    const int *counts = sitting->counts;
    g_autofree char *undecided = g_strdup_printf(", undecided: %d", counts[VERDICT_UNDECIDED]);
    report_remark(sitting->report, "conforms: %d, violates: %d, unsupported: %d%s",
                  counts[VERDICT_CONFORMS], counts[VERDICT_VIOLATES], counts[VERDICT_UNSUPPORTED],
                  counts[VERDICT_UNDECIDED] ? undecided : "");
    if (sitting->library.refusal)
        report_remark(sitting->report, "%s", sitting->library.refusal);
    if (counts[VERDICT_CONFORMS] + counts[VERDICT_VIOLATES] == 0 && !interruption_signal())
        report_cut_short(sitting->report, "no litmus program could be judged");
}

static void run_tests(struct sitting *sitting, const GPtrArray *tests)
{
    g_autoptr(GPtrArray) examinations = examinations_of(tests);
    struct crew *crew = crew_start(examinations, &sitting->library, sitting->options->repeats,
                                   sitting->options->jobs);
    json_t *list = json_array();
    for (guint i = 0; i < examinations->len; i++) {
        crew_await(crew, examinations->pdata[i]);
        json_array_append_new(list, report_examination(sitting, examinations->pdata[i]));
    }
    crew_free(crew);
    json_object_set_new(sitting->report->extra, "tests", list);
    sum_up(sitting);
}

/* One at a time, and with nothing beside them, since some depend on timing. */
static bool measure_habits(struct sitting *sitting, GError **error)
{
    g_autoptr(GPtrArray) programs = litmus_habits(error);
    if (!programs)
        return false;
    struct library *library = &sitting->library;
    library->limit_seconds += HABIT_SECONDS;
    g_autoptr(GPtrArray) measurements = examinations_of(programs);
    for (guint i = 0; i < measurements->len; i++) {
        struct litmus *program = programs->pdata[i];
        program->ranks = MIN(program->ranks, MAX(library->most_ranks, 2)); /* two will do */
        examination_measure(measurements->pdata[i], library);
    }
    if (interruption_signal())
        return true;

    const char *path = sitting->options->model;
    json_t *habits = habits_gather(measurements, library);
    json_object_set_new(sitting->report->extra, "habits", habits);
    g_autofree char *model = habits_to_model(habits, measurements, library);
    if (!file_write(with_folder(path), model, strlen(model), error))
        return false;
    g_autofree char *word = text_shell_word(path);
    report_remark(sitting->report, "imitate it:     mpisim run --model %s ...", word);
    return true;
}

void conform(const GPtrArray *tests, const struct conform_options *options, struct report *report)
{
    struct sitting sitting = {options, report};
    int most_ranks = options->model ? HABIT_RANKS : 1;
    for (guint i = 0; i < tests->len; i++) {
        const struct litmus *litmus = tests->pdata[i];
        most_ranks = MAX(most_ranks, litmus->ranks);
        sitting.name_width = MAX(sitting.name_width, (int)strlen(litmus->name));
    }

    g_autoptr(GError) error = NULL;
    if (library_open(&sitting.library, &options->library, most_ranks, &error)) {
        run_tests(&sitting, tests);
        if (options->model)
            measure_habits(&sitting, &error);
    }
    library_close(&sitting.library);
    if (interruption_signal())
        report_end_run(report, &(struct run_result){.signal = interruption_signal()});
    else if (error)
        report_fail(report, "%s", error->message);
}
