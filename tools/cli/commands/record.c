/* mpisim record: a run under a real MPI library, as a schedule. */
#include "checker/text/terminal.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "core/system/subprocess.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/input.h"
#include "tools/cli/program_options.h"
#include "tools/record/environment.h"
#include "tools/record/transcribe.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

struct record_options {
    char *save, *logs;
    double timeout;
};

static void warn_of_unrecorded_calls(const GPtrArray *logs)
{
    for (int call = 0; call < RECORDED_CALLS; call++) {
        bool is_used = false;
        for (guint i = 0; i < logs->len; i++)
            is_used |= ((const struct log *)logs->pdata[i])->header->unrecorded[call];
        if (is_used)
            say(VOICE_MPISIM, "the choices behind %s are not recorded, so a replay may differ",
                recorded_call_names[call]);
    }
}

static void warn_of_gaps(const GPtrArray *logs)
{
    const struct log *first = logs->pdata[0], *overflowed = NULL, *other = NULL;
    for (guint i = logs->len; i-- > 0;) {
        const struct log *log = logs->pdata[i];
        if (log->header->overflowed)
            overflowed = log;
        if (!g_strv_equal((const char **)log->command, (const char **)first->command))
            other = log;
    }
    if (logs->len < (guint)first->header->ranks)
        say(VOICE_MPISIM,
            "only %u of the %d ranks left a log: the others did not get through MPI_Init, or "
            "wrote on another node's disk (see --logs)",
            logs->len, first->header->ranks);
    if (overflowed)
        say(VOICE_MPISIM, "the log of rank %d is cut short, since the disk was full",
            overflowed->header->rank);
    if (other)
        say(VOICE_MPISIM,
            "rank %d ran another command than rank %d, whose command a replay gives to all",
            other->header->rank, first->header->rank);
    warn_of_unrecorded_calls(logs);
}

static GString *format_head(const struct log *log, const char *path, GBytes *input)
{
    struct program_options launch = {
        .cluster.ranks = log->header->ranks, .argv = log->command, .directory = log->directory};
    struct schedule *schedule = schedule_of_command(&launch, path);
    schedule->recorded = g_strdup(log->header->library);
    schedule->input = input ? g_bytes_ref(input) : NULL;
    schedule->lacks_input = !input;
    GString *text = schedule_format(schedule);
    schedule_free(schedule);
    return g_string_append_c(text, '\n');
}

static bool save(const char *folder, const char *path, GBytes *input, GError **error)
{
    g_autoptr(GPtrArray) logs = logs_read(folder, error);
    if (!logs)
        return false;
    const struct log *first = logs->pdata[0];
    for (char **word = first->command; *word; word++) {
        g_autofree char *file = g_canonicalize_filename(*word, first->directory);
        file_protect(file);
    }
    g_autoptr(GString) text = format_head(first, path, input);
    uint64_t count = 0;
    for (guint i = 0; i < logs->len; i++)
        if (!transcribe(logs->pdata[i], text, &count, error))
            return false;
    if (!file_write(path, text->str, text->len, error))
        return false;

    warn_of_gaps(logs);
    g_autofree char *quoted = text_shell_word(path);
    say(VOICE_MPISIM, "recorded %" PRIu64 " choice%s of %d rank%s under %s", count,
        count == 1 ? "" : "s", first->header->ranks, plural(first->header->ranks),
        first->header->library);
    fprintf(stderr, "  see it happen:  mpisim replay %s\n", quoted);
    return true;
}

/* Beside the schedule, which is likelier than /tmp to be on a disk that all nodes share. */
static char *make_folder(const struct record_options *options, GError **error)
{
    g_autofree char *name =
        options->logs ? g_strdup(options->logs) : g_strconcat(options->save, ".XXXXXX", NULL);
    g_autofree char *folder = g_canonicalize_filename(name, NULL);
    if (options->logs && logs_exist(folder))
        refuse(error, "%s has the logs of another run", name);
    else if (options->logs ? g_mkdir_with_parents(folder, 0700) != 0 : !g_mkdtemp(folder))
        refuse(error, "cannot make the folder %s: %s", name, g_strerror(errno));
    else
        return g_steal_pointer(&folder);
    return NULL;
}

static bool launch(struct subprocess *run, char **argv, const char *folder, GBytes **consumed,
                   GError **error)
{
    struct recording_command command = recording_command_new(argv, folder);
    run->argv = (const char *const *)command.argv;
    run->environment = command.environment;

    struct input *input = input_new(false);
    run->input = MAX(input_begin_run(input, false), STDIN_FILENO);
    bool started = subprocess_run(run, error);
    input_end_run(input);
    *consumed = input_consumed(input);
    input_free(input);
    recording_command_clear(&command);
    return started;
}

static int status_of(const struct subprocess *run)
{
    if (run->end == SUBPROCESS_INTERRUPTED)
        return interruption_signal() == INTERRUPTION_TIME_LIMIT
                   ? EXIT_INCONCLUSIVE
                   : EXIT_SIGNALLED + interruption_signal();
    return subprocess_succeeded(run) ? EXIT_CLEAN : EXIT_FINDINGS;
}

static int record(const struct record_options *options, char **argv, const char *folder,
                  GError **error)
{
    g_auto(Subprocess) run = {.limit_seconds = options->timeout};
    g_autoptr(GBytes) input = NULL;
    if (!launch(&run, argv, folder, &input, error))
        return EXIT_UNABLE;
    if (!subprocess_succeeded(&run)) {
        g_autofree char *end = subprocess_describe_end(&run);
        say(VOICE_MPISIM, "%s %s", argv[0], end);
    }
    if (logs_exist(folder))
        save(folder, options->save, input, error);
    else
        refuse(error,
               "nothing was recorded, since no rank left a log\n"
               "the program must call MPI_Init in a shared library of MPICH or Open MPI, and the "
               "launcher must pass LD_PRELOAD and " LOG_FOLDER_VARIABLE " on to it");
    return status_of(&run);
}

static int run_record(const struct record_options *options, char **argv, GError **error)
{
    for (char **word = argv; *word; word++)
        file_protect(*word);
    if (!file_check_writable(options->save, error))
        return EXIT_UNABLE;
    g_autoptr(GBytes) no_input = g_bytes_new(NULL, 0);
    if (!*argv)
        return save(options->logs, options->save, no_input, error) ? EXIT_CLEAN : EXIT_UNABLE;

    g_autofree char *folder = make_folder(options, error);
    if (!folder)
        return EXIT_UNABLE;
    int status = record(options, argv, folder, error);
    if (*error && logs_exist(folder))
        say(VOICE_MPISIM, "the logs are kept in %s", folder);
    else if (!options->logs)
        logs_remove(folder);
    return status;
}

static int record_main(const struct command *command, int argc, char **argv)
{
    struct record_options options = {0};
    const GOptionEntry entries[] = {
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &options.save,
         "Write the schedule, for mpisim replay", "FILE"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options.timeout,
         "End the run after so many seconds, and save it as it is", "S"},
        {"logs", 0, 0, G_OPTION_ARG_FILENAME, &options.logs,
         "Keep the ranks' logs here; with no launcher, make the schedule from them", "FOLDER"},
        G_OPTION_ENTRY_NULL};
    char **operands =
        command_parse(command, argv, OPTION_GROUPS(command_options("Record options", entries)));
    if (!options.save)
        command_misused(command, "name the schedule to write, with --save");
    if (!operands[0] && !options.logs)
        command_misused(command, "name a command to record, such as: mpiexec -n 4 ./app");
    if (!(options.timeout >= 0))
        command_misused(command, "--timeout takes a number of seconds");

    GError *error = NULL;
    int status = run_record(&options, operands, &error);
    g_free(options.save);
    g_free(options.logs);
    return error ? command_fail(error) : status;
}

const struct command command_record = {
    .name = "record",
    .operands = "-- LAUNCHER [ARGS]",
    .summary = "Note the choices of a run under MPICH or Open MPI, for replay",
    .examples = "  mpisim record --save app.schedule -- mpiexec -n 8 ./app\n"
                "  mpisim record --save hang.schedule --timeout 60 -- srun ./app input.dat\n"
                "  mpisim record --save app.schedule --logs gathered-logs\n",
    .runs_program = true,
    .launches = true,
    .main = record_main,
};
