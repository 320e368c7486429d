/* mpisim conform: a real MPI library against the standard. */
#include "tools/conform/conform.h"

#include "core/system/files.h"
#include "tools/cli/commands/commands.h"

#include <sys/resource.h>

enum { REPEATS = 10, REPEAT_LIMIT = 100000, JOB_LIMIT = 64, DEFAULT_JOB_LIMIT = 4 };
enum { SECONDS_LIMIT = 86400 };

struct conform_arguments {
    struct conform_options options;
    char *results, *model;
    gboolean lists;
};

static GOptionGroup *conform_option_group(struct conform_arguments *given)
{
    struct conform_options *options = &given->options;
    const GOptionEntry entries[] = {
        {"mpicc", 0, 0, G_OPTION_ARG_FILENAME, &options->library.compiler,
         "The library's C compiler, with any flags", "CC"},
        {"mpiexec", 0, 0, G_OPTION_ARG_FILENAME, &options->library.launcher,
         "Its launcher; -n N is added, unless {n} stands for the number", "CMD"},
        {"repeat", 0, 0, G_OPTION_ARG_INT, &options->repeats,
         "Launch each program so many times (default 10)", "K"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options->library.limit_seconds,
         "Seconds for one launch (default 10, or more if launching is slow)", "S"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs,
         "Programs to test at once (default: one for each core, up to 4)", "J"},
        {"results", 0, 0, G_OPTION_ARG_FILENAME, &given->results,
         "Where the model and programs for bug reports go (default conform-results)", "DIR"},
        {"save-model", 0, 0, G_OPTION_ARG_FILENAME, &given->model,
         "Write the library's habits here instead, even for a few tests", "F.lua"},
        {"build-in", 0, 0, G_OPTION_ARG_FILENAME, &options->library.folder,
         "Keep the executables here meanwhile, where all nodes see them", "DIR"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &given->lists, "List the litmus programs, and run none"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Conformance options", entries);
}

static void check(const struct command *command, const struct conform_options *options,
                  const struct report_options *report)
{
    double seconds = options->library.limit_seconds;
    if (!options->library.compiler || !options->library.launcher)
        command_misused(command, "name the library with both --mpicc and --mpiexec");
    if (options->repeats < 1 || options->repeats > REPEAT_LIMIT)
        command_misused(command, "--repeat takes a number from 1 to %d", REPEAT_LIMIT);
    if (options->jobs < 1 || options->jobs > JOB_LIMIT)
        command_misused(command, "--jobs takes a number from 1 to %d", JOB_LIMIT);
    if (!(seconds >= 0 && seconds <= SECONDS_LIMIT))
        command_misused(command, "--timeout takes a number of seconds, up to %d", SECONDS_LIMIT);
    if (report->trace || report->account || report->perfetto)
        command_misused(command, "--trace, --account and --perfetto need a simulated run");
}

static int list(const GPtrArray *tests)
{
    for (guint i = 0; i < tests->len; i++) {
        const struct litmus *litmus = tests->pdata[i];
        printf("%-42s %-8s %s\n", litmus->name, litmus->standard, litmus->promise);
    }
    return EXIT_CLEAN;
}

/* The folder of results is made only when something goes into it. */
static bool check_outputs(const struct conform_arguments *given, GError **error)
{
    const char *results = given->options.results;
    g_autofree char *inside = g_build_filename(results, "model.lua", NULL);
    if (given->model && !file_check_writable(given->model, error))
        return false;
    return file_check_writable(g_file_test(results, G_FILE_TEST_EXISTS) ? inside : results, error);
}

static int test_library(const struct command *command, const GPtrArray *tests,
                        struct conform_arguments *given,
                        const struct report_options *report_options)
{
    struct report *report = report_new(command->name, report_options);
    report->unit = "litmus program";
    for (guint i = 0; i < tests->len; i++) {
        const char *area = rules[((const struct litmus *)tests->pdata[i])->rule.id].name;
        if (!g_ptr_array_find(report->checks, area, NULL))
            g_ptr_array_add(report->checks, (void *)area);
    }
    given->options.table = report_uses_stdout(report_options) ? NULL : stdout;

    /* A library that crashes would leave core files in the user's folder. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    g_autoptr(GError) error = NULL;
    if (report_prepare(report, &error) && check_outputs(given, &error))
        conform(tests, &given->options, report);
    else
        report_fail(report, "%s", error->message);
    int status = report_deliver(report);
    report_free(report);
    return status;
}

static int conform_main(const struct command *command, int argc, char **argv)
{
    struct report_options report_options = {0};
    struct conform_arguments given = {
        .options = {.repeats = REPEATS,
                    .jobs = (int)MIN(g_get_num_processors(), DEFAULT_JOB_LIMIT)}};
    char **patterns = command_parse(
        command, argv,
        OPTION_GROUPS(conform_option_group(&given), report_option_group(&report_options)));
    if (!given.lists)
        check(command, &given.options, &report_options);
    given.options.results = given.results ? given.results : "conform-results";
    g_autofree char *usual_model =
        *patterns ? NULL : g_build_filename(given.options.results, "model.lua", NULL);
    given.options.model = given.model ? given.model : usual_model;

    GError *error = NULL;
    g_autoptr(GPtrArray) tests = litmus_select(patterns, &error);
    int status = !tests        ? command_fail(error)
                 : given.lists ? list(tests)
                               : test_library(command, tests, &given, &report_options);
    g_free(given.options.library.compiler);
    g_free(given.options.library.launcher);
    g_free(given.options.library.folder);
    g_free(given.results);
    g_free(given.model);
    report_options_clear(&report_options);
    return status;
}

const struct command command_conform = {
    .name = "conform",
    .operands = "--mpicc CC --mpiexec 'CMD' [TEST...]",
    .summary = "Test a real MPI library against the standard, and measure its habits",
    .examples = "  mpisim conform --mpicc mpicc --mpiexec 'mpiexec --oversubscribe'\n"
                "  mpisim conform --mpicc cc --mpiexec 'srun --ntasks={n}' --build-in .\n"
                "  mpisim conform --mpicc 'gcc -Istub stub/mpi.c' --mpiexec '' attributes\n",
    .launches = true,
    .main = conform_main,
};
