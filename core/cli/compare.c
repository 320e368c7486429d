/* mpisim compare: one program under several models, side by side. */
#include "core/cli/commands.h"
#include "core/cli/launch.h"

#include <unistd.h>

enum column { COLUMN_MODEL, COLUMN_RESULT, COLUMN_TIME, COLUMN_OUTPUT, COLUMN_WHY, COLUMNS };

static const char *const headings[COLUMNS + 1] = {"model", "result", "time", "output", "why"};

struct comparison {
    struct launch *launch;
    struct report *report;
    struct output_sink sink;
    GPtrArray *printed; /* a GChecksum for each process of the present run */
    GPtrArray *outputs; /* the distinct digests so far */
    GPtrArray *rows;    /* each a GStrv of COLUMNS cells */
    json_t *models;
};

/* Process by process, since a model moves the lines of different ranks past each other. */
static void digest_output(struct output_sink *sink, const struct process *process, int stream,
                          const char *data, size_t bytes)
{
    GPtrArray *printed = CONTAINER_OF(sink, struct comparison, sink)->printed;
    while (printed->len <= (guint)process->id)
        g_ptr_array_add(printed, g_checksum_new(G_CHECKSUM_MD5));
    g_checksum_update(printed->pdata[process->id], (const guchar *)data, (gssize)bytes);
}

/* The same letter for the same output. */
static char *name_output(struct comparison *comparison)
{
    if (comparison->printed->len == 0)
        return g_strdup("none");
    g_autoptr(GString) digest = g_string_new(NULL);
    for (guint i = 0; i < comparison->printed->len; i++)
        g_string_append(digest, g_checksum_get_string(comparison->printed->pdata[i]));
    g_ptr_array_set_size(comparison->printed, 0);

    guint index = comparison->outputs->len;
    if (!g_ptr_array_find_with_equal_func(comparison->outputs, digest->str, g_str_equal, &index))
        g_ptr_array_add(comparison->outputs, g_strdup(digest->str));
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
    if (!worst)
        return g_strdup("");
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
    struct report *report = comparison->report;
    struct findings *findings = findings_new();
    struct run_setup setup = launch_setup(comparison->launch, findings);
    setup.output = &comparison->sink;
    /* Every run must read the same input, so only one that can be rewound is passed on. */
    setup.input =
        !isatty(STDIN_FILENO) && lseek(STDIN_FILENO, 0, SEEK_SET) == 0 ? STDIN_FILENO : -1;
    struct run_result result = simulation_run(comparison->launch->simulation, &setup);

    guint known = report->diagnostics->len;
    report->runs++;
    report_add_findings(report, findings);
    report_end_run(report, &result);
    for (guint i = known; i < report->diagnostics->len; i++)
        g_ptr_array_add(((struct diagnostic *)report->diagnostics->pdata[i])->notes,
                        g_strdup_printf("first seen under the model '%s'", name));

    g_autofree char *time = g_strdup_printf("%.6f s", (double)result.virtual_time / VTIME_SECOND);
    g_autofree char *output = name_output(comparison);
    g_autofree char *why = result.reason ? g_strdup(result.reason) : explain_run(report, findings);
    add_row(comparison, comparison->launch->model,
            ARGUMENTS(name, name_result(result.end), time, output, why), result.virtual_time);
    g_free(result.reason);
    findings_free(findings);
}

static void print_table(const struct comparison *comparison, char **names, const GPtrArray *models)
{
    int widths[COLUMNS] = {0};
    for (guint row = 0; row < comparison->rows->len; row++)
        for (int column = 0; column < COLUMNS; column++)
            widths[column] =
                MAX(widths[column], (int)strlen(((char **)comparison->rows->pdata[row])[column]));
    for (guint row = 0; row < comparison->rows->len; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (int column = 0; column < COLUMNS; column++)
            g_string_append_printf(line, "%-*s  ", widths[column],
                                   ((char **)comparison->rows->pdata[row])[column]);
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

static void run_all(struct comparison *comparison, char **names, const GPtrArray *models)
{
    struct launch *launch = comparison->launch;
    struct model *own = launch->model;
    for (guint i = 0; i < models->len && !comparison->report->signal; i++) {
        launch->model = models->pdata[i];
        if (model_admits(launch->model, comparison->report->ranks))
            run_under(comparison, names[i]);
        else
            add_row(comparison, launch->model,
                    ARGUMENTS(names[i], "skipped", "", "", "it cannot start so many ranks"), 0);
    }
    launch->model = own;
}

static int compare(struct launch *launch, struct report *report, char **names,
                   const GPtrArray *models)
{
    g_autoptr(GPtrArray) printed = g_ptr_array_new_with_free_func((GDestroyNotify)g_checksum_free);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    struct comparison comparison = {launch,  report, {digest_output}, printed,
                                    outputs, rows,   json_array()};
    json_object_set_new(report->extra, "models", comparison.models);
    g_ptr_array_add(rows, g_strdupv((char **)headings));
    run_all(&comparison, names, models);

    int status = report_deliver(report);
    if (g_strcmp0(report->options->json, "-") != 0)
        print_table(&comparison, names, models);
    return status;
}

static int compare_main(const struct command *command, int argc, char **argv)
{
    struct launch_options options = {0};
    struct report_options report_options = {0};
    g_autofree char *list = NULL;
    const GOptionEntry entries[] = {
        {"models", 0, 0, G_OPTION_ARG_FILENAME, &list,
         "The models to compare; by default the shipped ones, and that of --model", "A,B,..."},
        G_OPTION_ENTRY_NULL,
    };
    options.argv = command_parse(command, argv,
                                 OPTION_GROUPS(command_options("Comparison options", entries),
                                               launch_option_group(&options),
                                               cluster_option_group(&options.cluster),
                                               report_option_group(&report_options)));
    if (!options.argv[0])
        command_misused(command, "name a program to run");
    if (list && !*list)
        command_misused(command, "--models needs at least one model");
    g_autofree char *all = g_strjoin(
        ",", list ? list : "standard,strict,mpich,openmpi,small-pool,stub", options.model, NULL);
    g_auto(GStrv) names = g_strsplit(all, ",", -1);
    g_clear_pointer(&options.model, g_free);

    struct report *report = report_new(command->name, &report_options);
    g_autoptr(GPtrArray) models = load_models(names, report);
    struct launch *launch = models ? launch_open(&options, report) : NULL;
    int status = launch ? compare(launch, report, names, models) : report_deliver(report);

    launch_free(launch);
    report_free(report);
    report_options_clear(&report_options);
    launch_options_clear(&options);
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
