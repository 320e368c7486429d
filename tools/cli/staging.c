#include "tools/cli/staging.h"

#include "checker/report/text.h"
#include "core/runtime/launch/inherited.h"
#include "core/system/files.h"
#include "tools/cli/command.h"
#include "tools/cli/schedule_command.h"
#include "tools/cli/schedule_name.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

GOptionGroup *schedule_option_group(struct schedule_options *options, const char *seed_help)
{
    const GOptionEntry entries[] = {
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &options->save,
         "Write the schedule, for mpisim replay", "FILE"},
        {seed_help ? "seed" : NULL, 0, 0, G_OPTION_ARG_FILENAME, &options->seed, seed_help, "S"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Schedule options", entries);
}

void schedule_options_clear(struct schedule_options *options)
{
    g_free(options->save);
    g_free(options->seed);
}

static struct staging *staging_of(struct stage *stage)
{
    return CONTAINER_OF(stage, struct staging, stage);
}

static struct run_setup set_up(struct stage *stage, struct findings *findings,
                               enum trial_manner manner)
{
    struct staging *staging = staging_of(stage);
    struct run_setup setup = launch_setup(staging->launch, findings);
    if (manner == TRIAL_SHOWN) {
        setup.files = staging->shown_files;
        setup.wrapper = staging->wrapper;
        setup.wrapped_rank = staging->wrapped_rank;
        return setup;
    }
    setup.output = NULL;
    setup.reuse = manner == TRIAL_QUICK ? REUSE_IF_POSSIBLE : REUSE_NEVER;
    return setup;
}

static struct run_result run(struct stage *stage, struct run_setup *setup,
                             struct findings *findings, enum trial_manner manner)
{
    struct staging *staging = staging_of(stage);
    struct run_result result = {0};
    bool is_real = setup->files == FILES_REAL, has_input = true;
    for (guint i = 0; i < staging->pipes->len; i++)
        has_input &= input_install(staging->pipes->pdata[i], !is_real);
    setup->input = input_begin_run(staging->input);
    if (manner == TRIAL_COMPARED)
        report_observe(staging->report, setup);
    if (manner == TRIAL_SHOWN)
        launch_run(staging->launch, setup, findings, staging->report);
    else
        result = simulation_run(staging->launch->simulation, setup);
    if (!input_end_run(staging->input) || !has_input)
        report_fail(staging->report, "the program's input could not be kept in %s (see TMPDIR)",
                    g_get_tmp_dir());
    /* After a real run, only a suspicion is left unconfirmed. */
    if (result.lacks_files && staging->shown_files == FILES_REAL)
        report_gap(staging->report, "%s", result.reason);
    else if (result.lacks_files && !staging->report->failure)
        report_fail(staging->report, "%s", result.reason);
    /* The report repeats a worker's run to get its findings, but not one that was cut short. */
    if (staging->is_detached && result.end == WORLD_GAVE_UP)
        launch_print_silences(findings);
    g_clear_pointer(&result.reason, g_free);
    return result;
}

static char *save(struct stage *stage, const GArray *answers, const struct transcript *transcript,
                  const char *suffix, const char *finding)
{
    struct staging *staging = staging_of(stage);
    bool is_named = staging->is_named && !*suffix;
    g_autofree char *usual = schedule_name_with(staging->name, suffix);
    g_autofree char *folder = g_path_get_dirname(usual);
    if (strchr(suffix, '/'))
        mkdir(folder, ACCESSPERMS);
    g_autofree char *mark = is_named ? NULL : schedule_mark(finding);
    g_autofree char *path = is_named ? g_strdup(usual) : schedule_free_name(usual, mark);
    struct schedule *schedule = schedule_of_command(staging->launch->options, path);
    schedule->finding = g_steal_pointer(&mark);
    g_array_append_vals(schedule->answers, answers->data, answers->len);
    schedule->input = input_consumed(staging->input);
    schedule->lacks_input = !schedule->input;
    schedule->seeded = staging->seeded;
    schedule->seed = staging->seed;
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
        report_fail(staging->report, "%s", error->message);
    else
        report_remark(staging->report, "a schedule was not saved: %s", error->message);
    return NULL;
}

static void print(struct stage *stage, int stream, const GString *text)
{
    launch_print(stream, text->str, text->len);
}

static bool detach(struct stage *stage)
{
    /* The one that it has inherited is its parent's to free. */
    struct launch *launch = staging_of(stage)->launch;
    staging_of(stage)->is_detached = true;
    input_detach(staging_of(stage)->input);
    struct simulation *parents = launch->simulation;
    launch->simulation = simulation_new(&launch->program, launch->options->cluster.ranks, NULL);
    if (launch->simulation)
        simulation_inherit(launch->simulation, parents);
    return launch->simulation != NULL;
}

static void close_stage(struct stage *stage)
{
    g_clear_pointer(&staging_of(stage)->launch->simulation, simulation_free);
}

/* After the script, if the program is an interpreter that was found on the PATH. */
static char *usual_name(char *const *argv)
{
    bool interprets = argv[1] && !g_file_test(argv[0], G_FILE_TEST_EXISTS) &&
                      g_file_test(argv[1], G_FILE_TEST_IS_REGULAR);
    g_autofree char *name = g_path_get_basename(argv[interprets]);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return g_strconcat(name, SCHEDULE_EXTENSION, NULL);
}

static bool prepare(struct staging *staging, const struct schedule_options *schedules,
                    GError **error)
{
    staging->seeded = schedules->seed != NULL;
    if (staging->seeded &&
        !g_ascii_string_to_unsigned(schedules->seed, 10, 0, UINT64_MAX, &staging->seed, NULL))
        return refuse(error, "--seed takes a whole number from 0 to %" PRIu64, UINT64_MAX);
    return !schedules->save || file_check_writable(schedules->save, error);
}

struct staging *staging_open(const struct launch_options *options,
                             const struct schedule_options *schedules, struct input *input,
                             struct report *report)
{
    inherited_note();
    GPtrArray *pipes = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    for (char **word = options->argv; *word; word++) {
        struct input *named = input_new_named(*word);
        if (named)
            g_ptr_array_add(pipes, named);
    }
    struct staging *staging = g_new(struct staging, 1);
    *staging = (struct staging){
        .stage = {set_up, run, save, print, detach, close_stage},
        .launch = launch_open(options, report),
        .report = report,
        .input = input,
        .pipes = pipes,
        .shown_files = FILES_KEPT,
        .name = schedules->save ? g_strdup(schedules->save) : usual_name(options->argv),
        .is_named = schedules->save != NULL,
    };
    g_autoptr(GError) error = NULL;
    if (staging->launch && prepare(staging, schedules, &error))
        return staging;
    if (error)
        report_fail(report, "%s", error->message);
    staging_free(staging);
    return NULL;
}

void staging_free(struct staging *staging)
{
    if (!staging)
        return;
    launch_free(staging->launch);
    input_free(staging->input);
    g_ptr_array_unref(staging->pipes);
    g_free(staging->name);
    g_free(staging);
}

void staging_commit_files(struct staging *staging)
{
    g_autoptr(GError) error = NULL;
    if (!simulation_commit_files(staging->launch->simulation, &error))
        report_fail(staging->report, "%s", error->message);
}

void staging_rename(struct staging *staging, const char *suffix)
{
    g_autofree char *old = staging->name;
    staging->name = schedule_name_with(old, suffix);
}

void staging_announce(const struct launch_options *options)
{
    g_autofree char *line = text_shell_line(options->argv);
    say(VOICE_MPISIM, "running %d rank%s of %s", options->cluster.ranks,
        plural(options->cluster.ranks), line);
}

struct trial *staging_run_once(struct staging *staging, struct script script, bool saves)
{
    script.manner = TRIAL_SHOWN;
    script.seeded = staging->seeded;
    script.seed = staging->seed;
    script.guesses_loops = true;
    struct stage *stage = &staging->stage;
    staging->shown_files = FILES_REAL;
    struct trial *trial = trial_run(stage, &script);
    struct report *report = staging->report;
    if (trial->deadlock)
        report_add_findings(report, trial->findings);
    else if (trial->has_doubts)
        report_cut_short(report, TRIAL_HAS_DOUBTS);

    if (trial->deadlock && report_wants_events(report))
        trial_free(trial_run(stage, &(struct script){.manner = TRIAL_COMPARED,
                                                     .answers = trial->deadlock,
                                                     .seeded = script.seeded,
                                                     .seed = script.seed,
                                                     .skips_search = true}));

    /* A run that was interrupted has no end to repeat. */
    bool repeatable = trial->end != WORLD_GAVE_UP;
    if (saves)
        g_free(
            save(stage, trial->logger.answers, repeatable ? &trial->transcript : NULL, "", NULL));
    for (guint i = 0; i < report->diagnostics->len; i++) {
        struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        if (trial_hid(diagnostic->rule))
            diagnostic->schedule =
                save(stage, trial->deadlock, NULL, saves || script.answers ? "-deadlock" : "",
                     diagnostic->identity);
    }
    return trial;
}
