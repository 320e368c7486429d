#include "tools/cli/command_runner.h"

#include "checker/buffers/inspector.h"
#include "checker/buffers/polls.h"
#include "checker/buffers/wildcards.h"
#include "checker/report/text.h"
#include "checker/runner/unset.h"
#include "core/common/hash.h"
#include "core/runtime/launch/inherited.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "tools/cli/call_counts.h"
#include "tools/cli/line_prefix.h"
#include "tools/cli/lua_program.h"
#include "tools/cli/rank_counts.h"
#include "tools/cli/schedule_name.h"
#include "tools/compile/fill.h"
#include "tools/compile/language.h"
#include "tools/compile/linkage.h"
#include "tools/compile/program.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOTICE_SECONDS = 20 };

/* A closed stream raises SIGPIPE, which ends the run; any other failure loses only the text. */
static void pass_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    FILE *file = stream == STDERR_FILENO ? stderr : stdout;
    if (file == stderr)
        fflush(stdout);
    if (!interruption_signal() || !ferror(file))
        fwrite(data, 1, bytes, file);
}

static void set_up(struct runner *base, struct run_setup *setup)
{
    struct command_runner *runner = CONTAINER_OF(base, struct command_runner, base);
    double seconds = runner->options.notice_seconds;
    setup->notice_seconds = seconds > 0 ? seconds : NOTICE_SECONDS;
    setup->world.inspect = inspect_buffer;
    setup->world.inspect_wildcard = inspect_wildcard;
    setup->world.may_poll = load_may_poll;
    setup->world.expects_ready_sends = runner->has_ready_sends;
    model_attach(runner->model, &setup->world);
    setup->world.settings.former = schedule_defaults(runner->options.schedule_version);
    struct settings *settings = &setup->world.settings;
    settings->system_clocks = runner->options.system_clocks;
    settings->seed =
        base->seeded && settings_simulate_system(settings) ? hash_mix(1, base->seed) : 0;
    for (struct program *program = &runner->program; program; program = program->next)
        program->hash_seed = (uint32_t)settings->seed;
    runner->zeroed_program.hash_seed = runner->program.hash_seed;
    cluster_attach(runner->cluster, setup);
    if (runner->scenario)
        scenario_attach(runner->scenario, &setup->world);
}

static struct run_result execute(struct runner *base, struct run_setup *setup)
{
    struct input *input = CONTAINER_OF(base, struct command_runner, base)->input;
    if (CONTAINER_OF(base, struct command_runner, base)->options.has_private_files)
        setup->files = FILES_PRIVATE;
    /* Only the JSON report shows them, and it has those of the first run. */
    struct call_counts calls = {0};
    if (base->report->options->json && !json_object_get(base->report->extra, "calls"))
        call_counts_attach(&calls, &setup->world);
    setup->input = input_begin_run(input, setup->files != FILES_REAL);
    setup->input_fed = input_fed(input);
    struct unset_check *unset = CONTAINER_OF(base, struct command_runner, base)->unset;
    if (unset)
        unset_check_attach(unset, setup);
    struct run_result result = runtime_run(base->runtime, setup);
    if (calls.counts)
        call_counts_report(&calls, base->report);
    if (result.is_void && calls.observer.committed)
        json_object_del(base->report->extra, "calls");
    if (unset)
        unset_check_note_end(unset, &result);
    if (!input_end_run(input))
        report_fail(base->report, "the program's input could not be kept in %s (see TMPDIR)",
                    g_get_tmp_dir());
    return result;
}

static char *save(struct runner *base, const GArray *answers, const struct transcript *transcript,
                  const char *suffix, const char *finding)
{
    struct command_runner *runner = CONTAINER_OF(base, struct command_runner, base);
    bool is_named = runner->save && !*suffix;
    g_autofree char *usual = schedule_name_with(runner->schedule_name, suffix);
    g_autofree char *folder = g_path_get_dirname(usual);
    if (strchr(suffix, '/'))
        mkdir(folder, ACCESSPERMS);
    g_autofree char *mark = is_named ? NULL : schedule_mark(finding);
    g_autofree char *path = is_named ? g_strdup(usual) : schedule_free_name(usual, mark);
    struct schedule *schedule = schedule_of_command(&runner->options, path);
    schedule->finding = g_steal_pointer(&mark);
    g_array_append_vals(schedule->answers, answers->data, answers->len);
    schedule->input = input_consumed(runner->input);
    schedule->lacks_input = !schedule->input;
    schedule->seeded = base->seeded;
    schedule->seed = base->seed;
    if (transcript) {
        schedule->output_digest = transcript_digest_text(transcript->tally);
        schedule->calls_digest = transcript_digest_text(transcript->calls);
    }
    schedule_seal(schedule);
    g_autoptr(GString) text = schedule_format(schedule);
    schedule_free(schedule);

    g_autoptr(GError) error = NULL;
    if (file_write(path, text->str, text->len, &error))
        return g_steal_pointer(&path);
    if (is_named)
        report_fail(base->report, "%s", error->message);
    else
        report_remark(base->report, "a schedule was not saved: %s", error->message);
    return NULL;
}

static bool detach(struct runner *base)
{
    input_stop_pump(CONTAINER_OF(base, struct command_runner, base)->input);
    base->is_detached = true;
    return (base->runtime = runtime_after_fork(base->runtime));
}

void command_runner_init(struct command_runner *runner, const struct command *command)
{
    static struct output_sink own_streams = {pass_output, .may_join_streams = true};
    *runner = (struct command_runner){
        {set_up, execute, save, detach, .output = &own_streams, .files = FILES_KEPT}};
    runner->base.report = report_new(command->name, &runner->reporting);
}

GOptionGroup *schedule_option_group(struct command_runner *runner, const char *seed_help)
{
    const GOptionEntry entries[] = {
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &runner->save,
         "Write the schedule, for mpisim replay", "FILE"},
        {seed_help ? "seed" : NULL, 0, 0, G_OPTION_ARG_FILENAME, &runner->seed, seed_help, "S"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Schedule options", entries);
}

void command_runner_parse(struct command_runner *runner, const struct command *command, char **argv,
                          GOptionGroup **own)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_null_terminated(0, NULL, true);
    g_ptr_array_add(groups, program_option_group(&runner->options));
    for (; *own; own++)
        g_ptr_array_add(groups, *own);
    g_ptr_array_add(groups, cluster_option_group(&runner->options.cluster));
    g_ptr_array_add(groups, report_option_group(&runner->reporting));
    runner->options.argv = command_parse(command, argv, (GOptionGroup **)groups->pdata);
}

static bool open_lua_program(struct command_runner *runner, const char *path, GError **error)
{
    struct program_options *options = &runner->options;
    if (!(runner->scenario = scenario_load(path, error)))
        return false;
    if (!runner->scenario->has_program)
        return refuse(error, "%s has no ranks(): to steer another program, give it as --scenario",
                      path);
    if (options->cluster.ranks == 0)
        options->cluster.ranks = runner->scenario->ranks;
    lua_program_open(&runner->program, path, options->argv, options->directory);
    return true;
}

/* A director that is given apart takes the place of the one in the program's file. */
static bool load_scenarios(struct command_runner *runner, GError **error)
{
    const struct program_options *options = &runner->options;
    g_autofree char *path =
        options->programs ? NULL : lua_program_find(options->argv[0], options->directory);
    if (path && !open_lua_program(runner, path, error))
        return false;
    if (!options->scenario)
        return true;
    scenario_free(runner->scenario);
    return (runner->scenario = scenario_load(options->scenario, error));
}

/* `several` is NULL for one program. */
static bool open_programs(struct command_runner *runner, const GArray *several, GError **error)
{
    const struct program_options *options = &runner->options;
    struct program *program = &runner->program;
    if (several
            ? !program_open_several(program, options->argv, several, options->directory, error)
            : !program->argv && !program_open(program, options->argv, options->directory, error))
        return false;
    for (; program; program = program->next) {
        g_autofree char *executable = source_path(program->argv[0], options->directory);
        program->has_teams_of_one = schedule_defaults(options->schedule_version).real_clocks;
        program->has_system_threads = options->system_threads || program->has_teams_of_one;
        program_show_warnings(program);
        runner->has_ready_sends |= linkage_has_ready_sends(executable);
    }
    return true;
}

static bool read_ranks(struct command_runner *runner, GError **error)
{
    struct program_options *options = &runner->options;
    if (!options->ranks)
        return true;
    g_autoptr(GArray) counts = rank_counts_parse(options->ranks, error);
    if (!counts)
        return false;
    options->cluster.ranks = rank_counts_at(counts, counts->len - 1);
    if (counts->len == 1)
        return true;
    runner->rank_counts = g_steal_pointer(&counts);
    return (runner->sweeps && !options->programs) ||
           refuse(error, "-n takes one number here; a list is for run and explore, with one "
                         "program and no --shard");
}

static bool load(struct command_runner *runner, GError **error)
{
    struct program_options *options = &runner->options;
    g_autoptr(GArray) several = NULL;
    if (!read_ranks(runner, error) ||
        (options->programs && !(several = program_options_split_ranks(options, error))) ||
        !load_scenarios(runner, error) || !cluster_fill_slots(&options->cluster, error))
        return false;
    if (options->line_prefix)
        runner->base.output = runner->line_prefix =
            line_prefix_new(options->line_prefix, runner->base.output);
    if (runner->scenario)
        runner->base.output = scenario_listen(runner->scenario, runner->base.output);
    int ranks = options->cluster.ranks;
    if (ranks < 1)
        return refuse(error, "say how many ranks to run, at least 1: for example, -n 4");
    if (ranks > WORLD_PROCESS_LIMIT)
        return refuse(error, "a run may have at most %d ranks", WORLD_PROCESS_LIMIT);
    if (!(options->notice_seconds >= 0))
        return refuse(error, "--notice-after takes a positive number of seconds");
    runner->base.seeded = runner->seed != NULL;
    if (runner->seed &&
        !g_ascii_string_to_unsigned(runner->seed, 10, 0, UINT64_MAX, &runner->base.seed, NULL))
        return refuse(error, "--seed takes a whole number from 0 to %" PRIu64, UINT64_MAX);

    const char *model =
        options->model || !runner->scenario ? options->model : runner->scenario->model;
    if (!(runner->model = model_load(model, error)))
        return false;
    if (!model_admits(runner->model, ranks))
        return refuse(error, "the model %s cannot start %d ranks", model, ranks);
    if (!open_programs(runner, several, error))
        return false;
    /* A user's file is checked before anything starts, and a director asks for hosts at once. A
     * sweep needs the hosts of its largest run. */
    bool loads_now = options->cluster.platform || options->cluster.hostfile || runner->scenario ||
                     runner->rank_counts;
    return (runner->cluster = cluster_open(&options->cluster, error)) &&
           (!loads_now || cluster_load(runner->cluster, error)) &&
           (!runner->save || file_check_writable(runner->save, error)) &&
           (runner->base.runtime = runtime_new(&runner->program, ranks, error));
}

bool command_runner_open(struct command_runner *runner, struct input *input)
{
    const struct program_options *options = &runner->options;
    struct report *report = runner->base.report;
    inherited_note();
    runner->input = input;
    runner->schedule_name = runner->save ? g_strdup(runner->save) : schedule_name_of(options->argv);
    /* At once, since a report is written even if one of them cannot be loaded. */
    file_protect(options->cluster.platform);
    file_protect(options->cluster.hostfile);
    file_protect(options->model);
    file_protect(options->scenario);
    for (char **word = options->argv; *word; word++) {
        file_protect(*word);
        input_add_named(input, *word);
    }
    if (options->directory)
        symbols_show_from(options->directory);
    g_strfreev(report->program);
    report->program = g_strdupv(options->argv);

    g_autoptr(GError) error = NULL;
    if (report_prepare(report, &error) && load(runner, &error)) {
        report->ranks = options->cluster.ranks;
        report->judge = runner->scenario ? &runner->scenario->judge : NULL;
    } else if (interruption_signal()) {
        report_end_run(report, &(struct run_result){.signal = interruption_signal()});
    } else {
        report_fail(report, "%s", error->message);
    }
    return runner->base.runtime != NULL;
}

struct schedule *command_runner_open_schedule(struct command_runner *runner, const char *path,
                                              char **argv)
{
    g_autoptr(GError) error = NULL;
    struct schedule *schedule = schedule_read(path, &error);
    if (!schedule || !schedule_to_command(schedule, path, argv, &runner->options, &error)) {
        report_fail(runner->base.report, "%s", error->message);
        return schedule;
    }
    /* Before the command runs, since it came from a file. */
    g_autofree char *line = text_shell_line(runner->options.argv);
    say(VOICE_MPISIM, "running %d rank%s of %s", schedule->ranks, plural(schedule->ranks), line);
    command_runner_open(runner, input_new_for(schedule));
    return schedule;
}

void command_runner_rename(struct command_runner *runner, const char *suffix)
{
    g_autofree char *old = runner->schedule_name;
    runner->schedule_name = schedule_name_with(old, runner->save ? "" : suffix);
}

static void commit_files(struct runner *base)
{
    g_autoptr(GError) error = NULL;
    if (base->runtime && !runtime_commit_files(base->runtime, &error))
        report_fail(base->report, "%s", error->message);
}

static bool reload(struct runner *base, bool zeroes)
{
    struct command_runner *runner = CONTAINER_OF(base, struct command_runner, base);
    const struct program_options *options = &runner->options;
    /* Several programs keep their local variables as they were. */
    struct program *program =
        zeroes && !options->programs ? &runner->zeroed_program : &runner->program;
    fill_with_zeros = zeroes;
    bool is_open = program->argv || program_open(program, options->argv, options->directory, NULL);
    fill_with_zeros = false;
    if (!is_open)
        return false;
    commit_files(base);
    runtime_free(base->runtime);
    return (base->runtime = runtime_new(program, options->cluster.ranks, NULL));
}

void command_runner_begin_unset_check(struct command_runner *runner)
{
    /* A scenario has expectations of its own. */
    if (!runner->scenario)
        runner->unset = unset_check_new(language_of_source(runner->options.argv[0]) != NULL);
}

void command_runner_end_unset_check(struct command_runner *runner)
{
    if (runner->unset)
        unset_check_conclude(runner->unset, &runner->base, reload);
    g_clear_pointer(&runner->unset, unset_check_free);
}

int command_runner_finish(struct command_runner *runner)
{
    commit_files(&runner->base);
    int status = report_deliver(runner->base.report);
    runtime_free(runner->base.runtime);
    g_clear_pointer(&runner->cluster, cluster_free);
    g_clear_pointer(&runner->model, model_free);
    g_clear_pointer(&runner->input, input_free);
    report_free(runner->base.report);
    scenario_free(runner->scenario);
    program_close(&runner->program);
    program_close(&runner->zeroed_program);
    line_prefix_free(runner->line_prefix);
    report_options_clear(&runner->reporting);
    program_options_clear(&runner->options);
    g_clear_pointer(&runner->rank_counts, g_array_unref);
    g_free(runner->schedule_name);
    g_free(runner->save);
    g_free(runner->seed);
    return status;
}
