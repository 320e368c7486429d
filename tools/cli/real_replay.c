#include "tools/cli/real_replay.h"

#include "checker/text/terminal.h"
#include "core/runtime/launch/resources.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "core/system/launch_line.h"
#include "core/system/scratch.h"
#include "core/system/subprocess.h"
#include "tools/cli/command.h"
#include "tools/cli/input.h"
#include "tools/compile/build.h"
#include "tools/compile/linkage.h"
#include "tools/compile/sources.h"
#include "tools/record/environment.h"
#include "tools/record/logs.h"
#include "tools/record/plan.h"

#include <inttypes.h>
#include <math.h>

enum { LEAST_SECONDS = 20, SLOWDOWN = 10, STILL_SECONDS = 2 };

static GStrv split(const char *option, const char *text, GError **error)
{
    GStrv words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, error)) {
        g_prefix_error(error, "%s: ", option);
        return NULL;
    }
    /* It will run in the schedule's folder. */
    if (strchr(words[0], '/')) {
        g_autofree char *given = words[0];
        words[0] = g_canonicalize_filename(given, NULL);
    }
    return words;
}

/* mpiexec.mpich has mpicc.mpich beside it, for example. */
static GStrv compiler_beside(char *const *launcher, const struct language *language, GError **error)
{
    for (; *launcher; launcher++) {
        g_autofree char *name = g_path_get_basename(*launcher);
        g_autofree char *path = g_find_program_in_path(*launcher);
        if (!path || !(g_str_has_prefix(name, "mpiexec") || g_str_has_prefix(name, "mpirun")))
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        const char *suffixes[] = {name + strcspn(name, "."), ""};
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            g_autofree char *compiler =
                g_strconcat(folder, "/", language->wrappers[0], suffixes[i], NULL);
            if (g_file_test(compiler, G_FILE_TEST_IS_EXECUTABLE))
                return g_strdupv((char *[]){compiler, NULL});
        }
    }
    refuse(error, "name the real MPI's %s with --mpicc", language->wrappers[0]);
    return NULL;
}

/* The caller frees the executable's name. `arguments` is moved past any further sources. */
static char *real_executable(const struct real_replay *replay, char *const *launcher,
                             const char *folder, char *const **arguments, GError **error)
{
    const char *name = replay->argv[0];
    g_autofree char *path = source_path(name, replay->directory);
    const struct language *language = linkage_is_binary(path) ? NULL : language_of_source(name);
    if (g_str_has_suffix(name, ".lua") || (!language && linkage_of(path) == LINKAGE_OWN)) {
        refuse(error,
               "%s runs only under mpisim\nname a source file, or a program that was built for "
               "the real MPI, after the schedule and --",
               name);
        return NULL;
    }
    if (!language)
        return !strchr(name, '/') && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                   ? g_steal_pointer(&path)
                   : g_strdup(name);

    g_auto(GStrv) compiler = replay->compiler ? split("--mpicc", replay->compiler, error)
                                              : compiler_beside(launcher, language, error);
    g_autofree char *directory = source_path(".", replay->directory);
    g_autofree char *executable = g_build_filename(folder, "program", NULL);
    g_auto(GStrv) sources = sources_of_command(replay->argv, replay->directory, arguments);
    struct build build = {
        .language = language, .source = name, .sources = sources, .directory = directory};
    return compiler && build_for_other_mpi(&build, compiler, executable, error)
               ? g_steal_pointer(&executable)
               : NULL;
}

static bool launch(const struct real_replay *replay, const char *folder, struct subprocess *run,
                   GError **error)
{
    g_auto(GStrv) launcher = split("--launcher", replay->launcher, error);
    char *const *arguments = replay->argv + 1;
    char *executable =
        launcher ? real_executable(replay, launcher, folder, &arguments, error) : NULL;
    if (!executable)
        return false;
    g_auto(GStrv) program = g_strdupv((char **)arguments - 1);
    g_free(program[0]);
    program[0] = executable;
    int ranks = replay->schedule->ranks;
    if (!planner_write(replay->planner, folder, ranks > resources_processors(), error))
        return false;

    g_auto(GStrv) line = launch_line(launcher, ranks, (const char *const *)program);
    say(VOICE_MPISIM, "forcing the same choices under %s", line[0]);
    struct recording_command command = recording_command_new(line, folder);
    struct input *input = input_new_for(replay->schedule);
    run->argv = (const char *const *)command.argv;
    run->environment = command.environment;
    run->directory = replay->directory;
    run->input = MAX(input_begin_run(input, false), STDIN_FILENO);
    bool started = subprocess_run(run, error);
    input_end_run(input);
    input_free(input);
    recording_command_clear(&command);
    return started;
}

/* A program of one library runs under the other's launcher as so many jobs of one rank. */
static bool check_job(const struct real_replay *replay, const char *folder,
                      const struct subprocess *run, GError **error)
{
    if (!logs_exist(folder)) {
        g_autofree char *end = subprocess_describe_end(run);
        return refuse(error,
                      "no rank came through MPI_Init, and the launcher %s\nthe program must use a "
                      "shared library of MPICH or Open MPI, and the launcher must pass on "
                      "LD_PRELOAD and " LOG_FOLDER_VARIABLE,
                      end);
    }
    g_autoptr(GError) mistake = NULL;
    g_autoptr(GPtrArray) logs = logs_read(folder, &mistake);
    int ranks = replay->schedule->ranks;
    return (logs && ((const struct log *)logs->pdata[0])->header->ranks == ranks) ||
           refuse(error,
                  "the launcher did not start one job of %d ranks: is the program built for its "
                  "MPI library?",
                  ranks);
}

static int judge(const struct subprocess *run, const struct plan_outcome *outcome, int64_t ended_at)
{
    if (run->end == SUBPROCESS_ENDED) {
        g_autofree char *end = subprocess_describe_end(run);
        bool passes = subprocess_succeeded(run);
        say(VOICE_MPISIM, "the real run %s: the launcher %s", passes ? "passed" : "failed", end);
        return passes ? EXIT_CLEAN : EXIT_FINDINGS;
    }
    double still_seconds = (double)(ended_at - outcome->moved_at) / 1000;
    if (!outcome->all_wait || still_seconds < MIN(STILL_SECONDS, run->limit_seconds / 2)) {
        say(VOICE_MPISIM, "the real run was still going at its time limit; raise --timeout");
        return EXIT_INCONCLUSIVE;
    }
    if (outcome->awaited > 0) {
        say(VOICE_MPISIM, "the real run went another way, and waits for a choice that never came");
        return EXIT_INCONCLUSIVE;
    }
    say(VOICE_MPISIM, "the real run hangs: no rank got on in its last %.1f s", still_seconds);
    return EXIT_FINDINGS;
}

static int run_in(const struct real_replay *replay, const char *folder, GError **error)
{
    double derived = ceil(LEAST_SECONDS + SLOWDOWN * replay->simulated_seconds);
    g_auto(Subprocess)
        run = {.limit_seconds = replay->limit_seconds > 0 ? replay->limit_seconds : derived};
    struct plan_outcome outcome;
    g_autoptr(GString) unforced = g_string_new(NULL);
    if (!launch(replay, folder, &run, error))
        return EXIT_UNABLE;
    if (run.end == SUBPROCESS_INTERRUPTED && interruption_signal() != INTERRUPTION_TIME_LIMIT)
        return EXIT_SIGNALLED + interruption_signal();
    /* The launcher has taken some time to end. */
    int64_t ended_at = plan_clock() - (int64_t)(MAX(run.seconds - run.limit_seconds, 0) * 1000);
    if (!check_job(replay, folder, &run, error) ||
        !planner_review(replay->planner, folder, &outcome, unforced, error))
        return EXIT_UNABLE;
    int status = judge(&run, &outcome, ended_at);
    fprintf(stderr, "  forced: %" PRIu64 " of %" PRIu64 " choices\n%s", outcome.forced,
            outcome.planned, unforced->str);
    return status;
}

/* Beside the program, which is likelier than /tmp to be on a disk that all nodes share. */
int real_replay_run(const struct real_replay *replay)
{
    const char *directory = replay->directory ? replay->directory : ".";
    struct scratch scratch = {0};
    GError *error = NULL;
    int status = scratch_open(&scratch, access(directory, W_OK) == 0 ? directory : NULL, &error)
                     ? run_in(replay, scratch.path, &error)
                     : EXIT_UNABLE;
    scratch_close(&scratch);
    return error ? command_fail(error) : status;
}
