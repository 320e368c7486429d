/* mpisim replay: the run that a schedule describes, again. */
#include "core/system/files.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/debugger.h"
#include "tools/cli/director_writer.h"
#include "tools/cli/invocation.h"
#include "tools/cli/schedule_command.h"

enum { NO_RANK = INT_MIN };

struct replay_command {
    const char *path;
    struct schedule *schedule;
    struct staging *staging;
    char *director; /* where to write the run as a director, or NULL */
    bool is_edited; /* so its digests say nothing about this run */
};

static bool has_same_files(const struct replay_command *replay)
{
    g_autofree char *digest = command_digest(replay->staging->launch->options);
    return g_strcmp0(digest, replay->schedule->program_digest) == 0;
}

static bool differs(const char *saved, uint64_t digest)
{
    g_autofree char *text = transcript_digest_text(digest);
    return saved && g_ascii_strcasecmp(saved, text) != 0;
}

static void report_lost(const struct replay_command *replay, const struct trial *trial, int index)
{
    const struct answer *answer = answers_at(replay->schedule->answers, (guint)index);
    const struct followed *followed = &trial->schedule_chooser.followed[index];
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
        g_string_append(text, "\n" TRIAL_DIFFERS_BY_ITSELF);
    else if (replay->schedule->program_digest && !has_same_files(replay))
        g_string_append(text, "\nthe program has changed since the schedule was saved");

    struct report *report = replay->staging->report;
    if (trial->end == WORLD_UNSATISFIED)
        g_clear_pointer(&report->failure, g_free);
    report_fail(report, "%s", text->str);
}

static void check_followed(const struct replay_command *replay, const struct trial *trial)
{
    const struct schedule *schedule = replay->schedule;
    struct report *report = replay->staging->report;
    if (trial->end == WORLD_GAVE_UP || trial->end == WORLD_FAILED || replay->staging->wrapper)
        return;
    /* The real library may have gone on past a fault at which mpisim stops. */
    if (schedule->recorded && trial->end == WORLD_STOPPED && report_has_failed(report))
        return;
    int lost = schedule_chooser_lost_at(&trial->schedule_chooser);
    if (lost >= 0) {
        report_lost(replay, trial, lost);
        return;
    }
    if (trial->unordered || replay->is_edited || !has_same_files(replay))
        return;
    if (differs(schedule->calls_digest, trial->transcript.calls))
        report_fail(report,
                    "the same schedule led to different MPI calls\n" TRIAL_DIFFERS_BY_ITSELF);
    else if (differs(schedule->output_digest, trial->transcript.tally))
        report_remark(report,
                      "the same schedule led to different output\n" TRIAL_DIFFERS_BY_ITSELF);
}

static void replay_staged(const struct replay_command *replay, int debugged_rank, bool saves)
{
    struct staging *staging = replay->staging;
    staging->seeded = replay->schedule->seeded;
    staging->seed = replay->schedule->seed;
    if (!saves) {
        g_free(staging->name);
        staging->name = g_strdup(replay->path);
    }
    g_auto(GStrv) debugger =
        debugged_rank < 0 ? NULL : debugger_command(staging, replay->schedule, debugged_rank);
    if (staging->report->failure)
        return;
    staging->wrapper = debugger;
    staging->wrapped_rank = debugged_rank;

    struct director_writer writer;
    director_writer_init(&writer);
    struct script script = {.answers = replay->schedule->answers,
                            .observers = {replay->director ? &writer.observer : NULL},
                            .skips_polls =
                                replay->schedule->recorded && !saves && !replay->director};
    struct trial *trial = staging_run_once(staging, script, saves);
    check_followed(replay, trial);
    g_autoptr(GError) error = NULL;
    if (replay->director && !staging->report->failure &&
        !director_writer_save(&writer, staging->report, replay->director, &error))
        report_fail(staging->report, "%s", error->message);
    director_writer_clear(&writer);
    trial_free(trial);
}

/* `program` replaces the schedule's command, unless it is empty. */
static bool read_schedule(struct replay_command *replay, char **program, int debugged_rank,
                          struct launch_options *launch, GError **error)
{
    struct schedule *schedule = replay->schedule = schedule_read(replay->path, error);
    replay->is_edited = schedule && !schedule_is_sealed(schedule);
    if (!schedule || !schedule_to_command(schedule, replay->path, program, launch, error))
        return false;
    return debugged_rank == NO_RANK || (debugged_rank >= 0 && debugged_rank < schedule->ranks) ||
           refuse(error, "--gdb takes a rank from 0 to %d", schedule->ranks - 1);
}

static int replay_main(const struct command *command, int argc, char **argv)
{
    struct invocation invocation;
    invocation_init(&invocation, command);
    int debugged_rank = NO_RANK;
    g_autofree char *director = NULL;
    const GOptionEntry entries[] = {{"gdb", 0, 0, G_OPTION_ARG_INT, &debugged_rank,
                                     "Run that rank under gdb, and stop at the faulty call",
                                     "RANK"},
                                    {"director", 0, 0, G_OPTION_ARG_FILENAME, &director,
                                     "Write the run as a Lua director, for --scenario", "F.lua"},
                                    G_OPTION_ENTRY_NULL};
    char **operands =
        command_parse(command, argv,
                      OPTION_GROUPS(command_options("Replay options", entries),
                                    schedule_option_group(&invocation.schedules, NULL),
                                    report_option_group(&invocation.reporting)));
    if (!operands[0])
        command_misused(command, "name a schedule to replay");

    g_autoptr(GError) error = NULL;
    struct replay_command replay = {.path = operands[0], .director = director};
    char **program = operands + 1 + (g_strcmp0(operands[1], "--") == 0);
    if (read_schedule(&replay, program, debugged_rank, &invocation.launch, &error)) {
        staging_announce(&invocation.launch);
        replay.staging = invocation_open(&invocation, input_new_for(replay.schedule));
    } else {
        report_fail(invocation.report, "%s", error->message);
    }
    if (replay.staging)
        replay_staged(&replay, debugged_rank, invocation.schedules.save != NULL);
    int status = invocation_finish(&invocation);
    schedule_free(replay.schedule);
    return status;
}

const struct command command_replay = {
    .name = "replay",
    .operands = "SCHEDULE [-- PROGRAM [ARGS]]",
    .summary = "Repeat the run that a schedule describes",
    .examples = "  mpisim replay app.schedule\n"
                "  mpisim replay app.schedule --gdb 2\n"
                "  mpisim replay app.schedule -- valgrind -q ./app\n",
    .simulates = true,
    .main = replay_main,
};
