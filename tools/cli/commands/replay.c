/* mpisim replay: the run that a schedule describes, again. */
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "tools/cli/command_runner.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/debugger.h"
#include "tools/cli/director_writer.h"
#include "tools/cli/real_replay.h"

enum { NO_RANK = INT_MIN };

struct replay_command {
    const char *path;
    struct schedule *schedule;
    struct command_runner *runner;
    char *director; /* where to write the run as a director, or NULL */
    bool is_edited; /* so its digests say nothing about this run */
};

static bool has_same_files(const struct replay_command *replay)
{
    g_autofree char *digest = command_digest(&replay->runner->options);
    return g_strcmp0(digest, replay->schedule->program_digest) == 0;
}

static bool differs(const char *saved, uint64_t digest)
{
    g_autofree char *text = transcript_digest_text(digest);
    return saved && g_ascii_strcasecmp(saved, text) != 0;
}

static void report_lost(const struct replay_command *replay, const struct run *run, int index)
{
    const struct answer *answer = answers_at(replay->schedule->answers, (guint)index);
    const struct followed *followed = &run->schedule_chooser.followed[index];
    g_autoptr(GString) text =
        g_string_new("the program no longer follows the schedule, at choice ");
    g_string_append_printf(text, "%d of %u\n%s:%d: ", index + 1, replay->schedule->answers->len,
                           replay->path, answer->line);
    answer_format(answer, text);
    if (followed->fate == FATE_UNMET) {
        g_autofree char *place = frame_describe(symbols_frame(followed->site));
        g_string_append_printf(text, "\nthat answer never became possible for the call at %s",
                               place);
    } else {
        g_string_append(text, "\nthe run never came to that choice");
    }
    if (has_same_files(replay) && replay->schedule->recorded)
        g_string_append(text, "\nthe program depends on something that a record cannot fix, such "
                              "as time, threads, or the rounding of a reduction");
    else if (has_same_files(replay) && !replay->is_edited)
        g_string_append(text, "\n" RUN_DIFFERS_BY_ITSELF);
    else if (replay->schedule->program_digest && !has_same_files(replay))
        g_string_append(text, "\nthe program has changed since the schedule was saved");

    struct report *report = replay->runner->base.report;
    if (run->result.end == WORLD_UNSATISFIED)
        g_clear_pointer(&report->failure, g_free);
    report_fail(report, "%s", text->str);
}

static void check_followed(const struct replay_command *replay, const struct run *run)
{
    const struct schedule *schedule = replay->schedule;
    struct report *report = replay->runner->base.report;
    if (run->result.end == WORLD_GAVE_UP || run->result.end == WORLD_FAILED)
        return;
    /* The real library may have gone on past a fault at which mpisim stops. */
    if (schedule->recorded && run->result.end == WORLD_STOPPED && report_has_failed(report))
        return;
    int lost = schedule_chooser_lost_at(&run->schedule_chooser);
    if (lost >= 0) {
        report_lost(replay, run, lost);
        return;
    }
    if (run->result.unordered || replay->is_edited || !has_same_files(replay))
        return;
    if (differs(schedule->calls_digest, run->transcript.calls))
        report_fail(report, "the same schedule led to different MPI calls\n" RUN_DIFFERS_BY_ITSELF);
    else if (differs(schedule->output_digest, run->transcript.tally))
        report_remark(report, "the same schedule led to different output\n" RUN_DIFFERS_BY_ITSELF);
}

static void replay_opened(const struct replay_command *replay, int debugged_rank, bool saves)
{
    struct command_runner *runner = replay->runner;
    runner->base.seeded = replay->schedule->seeded;
    runner->base.seed = replay->schedule->seed;
    struct report *report = runner->base.report;
    if (!saves) {
        g_free(runner->schedule_name);
        runner->schedule_name = g_strdup(replay->path);
    }
    g_auto(GStrv) debugger =
        debugged_rank == NO_RANK ? NULL : debugger_command(runner, replay->schedule, debugged_rank);
    if (report->failure)
        return;

    struct director_writer writer;
    director_writer_init(&writer);
    struct run_options options = {.answers = replay->schedule->answers,
                                  .wrapper = debugger,
                                  .wrapped_rank = debugged_rank,
                                  .observers = {replay->director ? &writer.observer : NULL},
                                  .skips_polls =
                                      replay->schedule->recorded && !saves && !replay->director};
    struct run *run = runner_run_once(&runner->base, options, saves);
    if (!debugger)
        check_followed(replay, run);
    g_autoptr(GError) error = NULL;
    if (replay->director && !report->failure &&
        !director_writer_save(&writer, report, replay->director, &error))
        report_fail(report, "%s", error->message);
    director_writer_clear(&writer);
    run_free(run);
}

/* The simulated run comes first, since a schedule names only some of its choices. */
static void plan_real_run(const struct replay_command *replay, struct real_replay *real)
{
    struct command_runner *runner = replay->runner;
    runner->base.seeded = replay->schedule->seeded;
    runner->base.seed = replay->schedule->seed;
    runner->base.files = FILES_PRIVATE;
    g_autoptr(GTimer) timer = g_timer_new();
    real->planner = planner_new();
    struct run *run = runner_run(
        &runner->base, &(struct run_options){.mode = RUN_REPORTED,
                                             .answers = replay->schedule->answers,
                                             .observers = {planner_observer(real->planner)},
                                             .drops_output = true,
                                             .guesses_loops = true,
                                             .skips_search = true});
    check_followed(replay, run);
    run_free(run);
    real->schedule = replay->schedule;
    real->argv = runner->options.argv;
    real->directory = runner->options.directory;
    real->simulated_seconds = g_timer_elapsed(timer, NULL);
    if (runner->options.programs)
        report_fail(runner->base.report, "--launcher cannot start several programs as one job");
}

static int replay_main(const struct command *command, int argc, char **argv)
{
    struct command_runner runner;
    command_runner_init(&runner, command);
    int debugged_rank = NO_RANK;
    g_autofree char *director = NULL;
    struct real_replay real = {0};
    const GOptionEntry real_entries[] = {
        {"launcher", 0, 0, G_OPTION_ARG_FILENAME, &real.launcher,
         "Force the choices on MPICH or Open MPI; -n N is added, unless {n} stands for it", "CMD"},
        {"mpicc", 0, 0, G_OPTION_ARG_FILENAME, &real.compiler,
         "Its compiler, for a source file (default: the one beside the launcher)", "CC"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &real.limit_seconds,
         "End the real run after so many seconds (default: at least 20)", "S"},
        G_OPTION_ENTRY_NULL};
    const GOptionEntry entries[] = {{"gdb", 0, 0, G_OPTION_ARG_INT, &debugged_rank,
                                     "Run that rank under gdb, and stop at the faulty call",
                                     "RANK"},
                                    {"director", 0, 0, G_OPTION_ARG_FILENAME, &director,
                                     "Write the run as a Lua director, for --scenario", "F.lua"},
                                    {"private-files", 0, 0, G_OPTION_ARG_NONE,
                                     &runner.options.has_private_files, PRIVATE_FILES_HELP},
                                    G_OPTION_ENTRY_NULL};
    char **operands = command_parse(command, argv,
                                    OPTION_GROUPS(command_options("Replay options", entries),
                                                  command_options("On a real MPI", real_entries),
                                                  schedule_option_group(&runner, NULL),
                                                  report_option_group(&runner.reporting)));
    if (!operands[0])
        command_misused(command, "name a schedule to replay");
    if (real.launcher ? debugged_rank != NO_RANK || director || runner.save
                      : real.compiler || real.limit_seconds != 0)
        command_misused(command, "--mpicc and --timeout go with --launcher, and --gdb, --director "
                                 "and --save without it");
    if (!(real.limit_seconds >= 0))
        command_misused(command, "--timeout takes a number of seconds");

    struct replay_command replay = {.path = operands[0], .runner = &runner, .director = director};
    char **program = operands + 1 + (g_strcmp0(operands[1], "--") == 0);
    replay.schedule = command_runner_open_schedule(&runner, replay.path, program);
    replay.is_edited = replay.schedule && !schedule_is_sealed(replay.schedule);
    if (runner.base.runtime && real.launcher)
        plan_real_run(&replay, &real);
    else if (runner.base.runtime)
        replay_opened(&replay, debugged_rank, runner.save != NULL);
    int status = command_runner_finish(&runner);
    if (real.planner && status != EXIT_UNABLE && !interruption_signal())
        status = real_replay_run(&real);
    g_clear_pointer(&real.planner, planner_free);
    g_free(real.launcher);
    g_free(real.compiler);
    schedule_free(replay.schedule);
    return status;
}

const struct command command_replay = {
    .name = "replay",
    .operands = "SCHEDULE [-- PROGRAM [ARGS]]",
    .summary = "Repeat the run that a schedule describes",
    .examples = "  mpisim replay app.schedule\n"
                "  mpisim replay app.schedule --gdb 2\n"
                "  mpisim replay app.schedule -- valgrind -q ./app\n"
                "  mpisim replay app.schedule --launcher 'mpiexec --oversubscribe'\n",
    .simulates = true,
    .main = replay_main,
};
