/* mpisim compare: one program under several models, side by side. */
#include "tools/cli/command_runner.h"
#include "tools/cli/commands/commands.h"

enum comparison_column {
    COLUMN_MODEL,
    COLUMN_RESULT,
    COLUMN_TIME,
    COLUMN_OUTPUT,
    COLUMN_WHY,
    COLUMNS
};

static const char *const headings[COLUMNS + 1] = {"model", "result", "time", "output", "why"};

struct comparison {
    struct command_runner *runner;
    GArray *outputs; /* the distinct digests so far */
    GPtrArray *rows; /* each a GStrv of COLUMNS cells */
    json_t *models;
};

/* The same letter for the same output. */
static char *name_output(struct comparison *comparison, const struct transcript *transcript)
{
    if (transcript->streams->len == 0)
        return g_strdup("none");
    GArray *outputs = comparison->outputs;
    uint64_t digest = transcript_digest(transcript);
    guint index = 0;
    while (index < outputs->len && g_array_index(outputs, uint64_t, index) != digest)
        index++;
    if (index == outputs->len)
        g_array_append_val(outputs, digest);
    return index <= 'Z' - 'A' ? g_strdup_printf("%c", 'A' + index) : g_strdup(DECIMAL(index + 1));
}

static const char *name_result(enum world_end end)
{
    switch (end) {
    case WORLD_FINISHED:
        return "finishes";
    case WORLD_DEADLOCKED:
        return "hangs";
    case WORLD_STOPPED:
        return "fails";
    default:
        return "unknown";
    }
}

/* The last of the run's worst findings, which is the one that ended it if any did. */
static char *explain_run(const struct report *report, const struct findings *findings)
{
    g_autoptr(GPtrArray) diagnostics = report_diagnose(report, findings);
    const struct diagnostic *worst = NULL;
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *each = diagnostics->pdata[i];
        enum severity bar = worst ? rules[worst->rule].severity : SEVERITY_WARNING;
        if (rules[each->rule].severity <= bar && !report_suppresses(report, each))
            worst = each;
    }
    if (!worst || worst->spans->len == 0)
        return g_strdup(worst ? rules[worst->rule].name : "");
    g_autofree char *place = frame_describe(span_frame(worst->spans->pdata[0]));
    return g_strdup_printf("%s at %s", rules[worst->rule].name, place);
}

static void add_row(struct comparison *comparison, const struct model *model,
                    const char *const *cells, vtime time)
{
    g_ptr_array_add(comparison->rows, g_strdupv((char **)cells));
    json_array_append_new(comparison->models,
                          json_pack("{ss* ss* ss sf ss ss*}", "model", cells[COLUMN_MODEL],
                                    "description", model_description(model), "result",
                                    cells[COLUMN_RESULT], "virtual_time",
                                    (double)time / VTIME_SECOND, "output", cells[COLUMN_OUTPUT],
                                    "why", cells[COLUMN_WHY]));
}

static void run_under(struct comparison *comparison, const char *name)
{
    struct command_runner *runner = comparison->runner;
    struct report *report = runner->base.report;
    guint known = report->diagnostics->len;
    struct run *run = runner_run(
        &runner->base,
        &(struct run_options){.mode = RUN_REPORTED, .drops_output = true, .skips_search = true});
    for (guint i = known; i < report->diagnostics->len; i++)
        g_ptr_array_add(((struct diagnostic *)report->diagnostics->pdata[i])->notes,
                        g_strdup_printf("first seen under the model '%s'", name));

    g_autofree char *time = g_strdup_printf("%.6f s", (double)report->virtual_time / VTIME_SECOND);
    g_autofree char *output = name_output(comparison, &run->transcript);
    g_autofree char *why =
        run->result.reason ? g_strdup(run->result.reason) : explain_run(report, run->findings);
    add_row(comparison, runner->model,
            ARGUMENTS(name, name_result(run->result.end), time, output, why), report->virtual_time);
    run_free(run);
}

static void print_table(const GPtrArray *rows, char **names, const GPtrArray *models)
{
    int widths[COLUMNS] = {0};
    for (guint row = 0; row < rows->len; row++)
        for (int column = 0; column < COLUMNS; column++)
            widths[column] = MAX(widths[column], (int)strlen(((char **)rows->pdata[row])[column]));
    for (guint row = 0; row < rows->len; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (int column = 0; column < COLUMNS; column++)
            g_string_append_printf(line, "%-*s  ", widths[column],
                                   ((char **)rows->pdata[row])[column]);
        puts(g_strchomp(line->str));
    }
    putchar('\n');
    for (guint i = 0; i < models->len; i++)
        if (*model_description(models->pdata[i]))
            printf("%-*s  %s\n", widths[COLUMN_MODEL], names[i],
                   model_description(models->pdata[i]));
}

static GPtrArray *load_models(char **names, struct report *report)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        struct model *model = model_load(g_strstrip(*name), &error);
        if (!model) {
            report_fail(report, "%s", error->message);
            return NULL;
        }
        g_ptr_array_add(models, model);
    }
    return g_steal_pointer(&models);
}

/* Returns the rows of the table. */
static GPtrArray *run_all(struct command_runner *runner, char **names, const GPtrArray *models)
{
    g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(uint64_t));
    struct comparison comparison = {
        runner, outputs, g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev), json_array()};
    json_object_set_new(runner->base.report->extra, "models", comparison.models);
    g_ptr_array_add(comparison.rows, g_strdupv((char **)headings));

    struct model *own = runner->model;
    guint last = models->len - 1;
    while (last > 0 && !model_admits(models->pdata[last], runner->base.report->ranks))
        last--;
    for (guint i = 0; i < models->len && !runner->base.report->signal; i++) {
        runner->base.files = i == last ? FILES_KEPT : FILES_PRIVATE;
        runner->model = models->pdata[i];
        if (model_admits(runner->model, runner->base.report->ranks))
            run_under(&comparison, names[i]);
        else
            add_row(&comparison, runner->model,
                    ARGUMENTS(names[i], "skipped", "", "", "it cannot start so many ranks"), 0);
    }
    runner->model = own;
    return comparison.rows;
}

static int compare_main(const struct command *command, int argc, char **argv)
{
    struct command_runner runner;
    command_runner_init(&runner, command);
    g_autofree char *list = NULL;
    const GOptionEntry entries[] = {
        {"models", 0, 0, G_OPTION_ARG_FILENAME, &list,
         "The models to compare; by default the shipped ones, and that of --model", "A,B,..."},
        G_OPTION_ENTRY_NULL,
    };
    command_runner_parse(&runner, command, argv,
                         OPTION_GROUPS(command_options("Comparison options", entries)));
    if (!runner.options.argv[0])
        command_misused(command, "name a program to run");
    if (list && !*list)
        command_misused(command, "--models needs at least one model");
    g_autofree char *given = g_steal_pointer(&runner.options.model);
    g_autofree char *all =
        g_strjoin(",", list ? list : "standard,strict,mpich,openmpi,small-pool,stub", given, NULL);
    g_auto(GStrv) names = g_strsplit(all, ",", -1);

    g_autoptr(GPtrArray) models = load_models(names, runner.base.report);
    bool is_open = models && command_runner_open(&runner, input_new(true));
    g_autoptr(GPtrArray) rows = is_open ? run_all(&runner, names, models) : NULL;
    bool prints_table = rows && !report_uses_stdout(&runner.reporting);
    int status = command_runner_finish(&runner);
    if (prints_table)
        print_table(rows, names, models);
    return status;
}

const struct command command_compare = {
    .name = "compare",
    .operands = "PROGRAM [ARGS]",
    .summary = "Run a program under several models of MPI, and show where it fails",
    .examples = "  mpisim compare -n 2 app.c\n"
                "  mpisim compare -n 8 --models mpich,my-cluster.lua ./app\n",
    .runs_program = true,
    .simulates = true,
    .main = compare_main,
};
