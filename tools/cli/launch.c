#include "tools/cli/launch.h"

#include "checker/buffers/inspector.h"
#include "checker/buffers/wildcards.h"
#include "checker/report/text.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "tools/cli/command.h"
#include "tools/cli/lua_program.h"
#include "tools/compile/charge.h"
#include "tools/compile/linkage.h"
#include "tools/compile/program.h"
#include "tools/compile/watch.h"

#include <unistd.h>

enum { NOTICE_SECONDS = 20 };

GOptionGroup *launch_option_group(struct launch_options *options)
{
    const GOptionEntry entries[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_INT, &options->cluster.ranks,
         "The number of ranks (also -np)", "N"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &options->model,
         "The MPI library to imitate: a name or a Lua file", "MODEL"},
        {"scenario", 0, 0, G_OPTION_ARG_FILENAME, &options->scenario,
         "Steer the run by this Lua director", "F.lua"},
        {"notice-after", 0, 0, G_OPTION_ARG_DOUBLE, &options->notice_seconds,
         "Say where a rank is that has been outside MPI for so long (default 20)", "S"},
        {"charge-compute", 0, 0, G_OPTION_ARG_NONE, &charge_sources,
         "Compile a source file so that its computation takes virtual time"},
        {"watch-memory", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &watch_sources},
        {"no-watch-memory", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &watch_sources,
         "Compile a source file without the checks on its loads and stores"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Program options", entries);
}

void launch_options_clear(struct launch_options *options)
{
    g_free(options->cluster.platform);
    g_free(options->cluster.hostfile);
    g_free(options->cluster.network);
    g_free(options->model);
    g_free(options->scenario);
    *options = (struct launch_options){0};
}

/* At once, since a report is written even if one of them cannot be loaded. */
static void protect_inputs(const struct launch_options *options)
{
    file_protect(options->cluster.platform);
    file_protect(options->cluster.hostfile);
    file_protect(options->model);
    file_protect(options->scenario);
    for (char **word = options->argv; *word; word++)
        file_protect(*word);
}

static bool open_lua_program(struct launch *launch, const char *path, GError **error)
{
    launch->scenario = scenario_load(path, error);
    if (!launch->scenario)
        return false;
    if (!launch->scenario->has_program)
        return refuse(error, "%s has no ranks(): to steer another program, give it as --scenario",
                      path);
    if (launch->settled.cluster.ranks == 0)
        launch->settled.cluster.ranks = launch->scenario->ranks;
    lua_program_open(&launch->program, path, launch->options->argv, launch->options->directory);
    return true;
}

/* A director that is given apart takes the place of the one in the program's file. */
static bool load_scenarios(struct launch *launch, GError **error)
{
    const struct launch_options *options = launch->options;
    g_autofree char *path = lua_program_find(options->argv[0], options->directory);
    if (path && !open_lua_program(launch, path, error))
        return false;
    if (!options->scenario)
        return true;
    scenario_free(launch->scenario);
    launch->scenario = scenario_load(options->scenario, error);
    return launch->scenario != NULL;
}

static bool load_model(struct launch *launch, GError **error)
{
    const char *name = launch->options->model;
    if (!name && launch->scenario)
        name = launch->scenario->model;
    launch->model = model_load(name, error);
    return launch->model && (model_admits(launch->model, launch->settled.cluster.ranks) ||
                             refuse(error, "the model %s cannot start %d ranks", name,
                                    launch->settled.cluster.ranks));
}

static bool load(struct launch *launch, GError **error)
{
    const struct launch_options *options = launch->options;
    if (!load_scenarios(launch, error))
        return false;
    if (launch->settled.cluster.ranks < 1)
        return refuse(error, "say how many ranks to run, at least 1: for example, -n 4");
    if (launch->settled.cluster.ranks > WORLD_PROCESS_LIMIT)
        return refuse(error, "a run may have at most %d ranks", WORLD_PROCESS_LIMIT);
    if (!(options->notice_seconds >= 0))
        return refuse(error, "--notice-after takes a positive number of seconds");
    if (!load_model(launch, error) ||
        (!launch->program.argv &&
         !program_open(&launch->program, options->argv, options->directory, error)))
        return false;
    g_autofree char *executable = source_path(launch->program.argv[0], options->directory);
    launch->has_ready_sends = linkage_has_ready_sends(executable);
    launch->cluster = cluster_open(&options->cluster, error);
    if (!launch->cluster)
        return false;
    launch->simulation = simulation_new(&launch->program, options->cluster.ranks, error);
    return launch->simulation != NULL;
}

struct launch *launch_open(const struct launch_options *options, struct report *report)
{
    protect_inputs(options);
    if (options->directory)
        symbols_show_from(options->directory);
    g_strfreev(report->program);
    report->program = g_strdupv(options->argv);

    struct launch *launch = g_new0(struct launch, 1);
    launch->settled = *options;
    launch->options = &launch->settled;
    launch->report = report;
    g_autoptr(GError) error = NULL;
    if (!report_prepare(report, &error) || !load(launch, &error)) {
        if (interruption_signal())
            report_end_run(report, &(struct run_result){.signal = interruption_signal()});
        else
            report_fail(report, "%s", error->message);
        launch_free(launch);
        return NULL;
    }
    report->ranks = launch->settled.cluster.ranks;
    report->judge = launch->scenario ? &launch->scenario->judge : NULL;
    return launch;
}

void launch_free(struct launch *launch)
{
    if (!launch)
        return;
    g_clear_pointer(&launch->simulation, simulation_free);
    g_clear_pointer(&launch->cluster, cluster_free);
    g_clear_pointer(&launch->model, model_free);
    launch->report->judge = NULL;
    scenario_free(launch->scenario);
    program_close(&launch->program);
    g_free(launch);
}

/* A closed stream raises SIGPIPE, which ends the run; any other failure loses only the text. */
void launch_print(int stream, const char *data, size_t bytes)
{
    FILE *file = stream == STDERR_FILENO ? stderr : stdout;
    if (file == stderr)
        fflush(stdout);
    if (!interruption_signal() || !ferror(file))
        fwrite(data, 1, bytes, file);
}

static void pass_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    launch_print(stream, data, bytes);
}

void launch_print_silences(const struct findings *findings)
{
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
    struct page page = page_new(stderr);
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        if (diagnostic->rule != RULE_ID_RANK_OUTSIDE_MPI)
            continue;
        text_diagnostic(&page, diagnostic);
        page_end_line(&page);
    }
    fflush(stdout);
    page_flush(&page, stderr);
}

static void print_notice(struct finding_sink *sink, const struct finding *finding)
{
    struct findings *findings = findings_new();
    findings_sink(findings)->add(findings_sink(findings), finding);
    launch_print_silences(findings);
    findings_free(findings);
}

struct run_setup launch_setup(struct launch *launch, struct findings *findings)
{
    static struct output_sink own_streams = {pass_output, .may_join_streams = true};
    static struct finding_sink notices = {print_notice};
    double seconds = launch->options->notice_seconds;
    struct run_setup setup = {.world.findings = findings_sink(findings),
                              .world.inspect = inspect_buffer,
                              .world.inspect_wildcard = inspect_wildcard,
                              .world.expects_ready_sends = launch->has_ready_sends,
                              .output = &own_streams,
                              .input = STDIN_FILENO,
                              .notices = &notices,
                              .notice_seconds = seconds > 0 ? seconds : NOTICE_SECONDS};
    model_attach(launch->model, &setup.world);
    cluster_attach(launch->cluster, &setup);
    if (launch->scenario)
        scenario_attach(launch->scenario, &setup.world);
    return setup;
}

void launch_run(struct launch *launch, struct run_setup *setup, struct findings *findings,
                struct report *report)
{
    report_observe(report, setup);
    struct run_result result = simulation_run(launch->simulation, setup);
    report->runs++;
    if (!result.lacks_files)
        report_add_findings(report, findings);
    report_end_run(report, &result);
    g_free(result.reason);
}
