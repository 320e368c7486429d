/* mpisim step: a run in which the user makes the choices. */
#include "checker/schedule/dialogue.h"
#include "core/cli/commands.h"
#include "core/cli/staging.h"

static void drop_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
}

static void step(struct staging *staging, bool races_only)
{
    unsigned kinds = races_only ? ~(1U << CHOICE_BUFFER | 1U << CHOICE_SYNC) : ~0U;
    g_autoptr(GArray) answers = dialogue_hold(&staging->stage, stdin, kinds);
    if (!answers) {
        report_end_run(staging->report,
                       &(struct run_result){.end = WORLD_GAVE_UP,
                                            .reason = "the run was left unfinished",
                                            .signal = simulation_interruption()});
        return;
    }
    /* The output has been seen already. */
    struct script script = {.answers = answers, .output = &(struct output_sink){drop_output}};
    trial_free(staging_run_once(staging, script, staging->is_named));
}

static int step_main(const struct command *command, int argc, char **argv)
{
    struct launch_options options = {0};
    struct report_options report_options = {0};
    struct schedule_options schedule_options = {0};
    gboolean races_only = false;
    const GOptionEntry entries[] = {{"races-only", 0, 0, G_OPTION_ARG_NONE, &races_only,
                                     "Do not ask whether sends are buffered or collectives wait"},
                                    G_OPTION_ENTRY_NULL};
    options.argv = command_parse(command, argv,
                                 OPTION_GROUPS(launch_option_group(&options),
                                               command_options("Step options", entries),
                                               schedule_option_group(&schedule_options, NULL),
                                               cluster_option_group(&options.cluster),
                                               report_option_group(&report_options)));
    if (!options.argv[0])
        command_misused(command, "name a program to step through");

    struct report *report = report_new(command->name, &report_options);
    struct staging *staging =
        staging_open(&options, &schedule_options, input_new_from(NULL), report);
    if (staging)
        step(staging, races_only);
    int status = report_deliver(report);

    staging_free(staging);
    report_free(report);
    schedule_options_clear(&schedule_options);
    report_options_clear(&report_options);
    launch_options_clear(&options);
    return status;
}

const struct command command_step = {
    .name = "step",
    .operands = "PROGRAM [ARGS]",
    .summary = "Make each choice of a run by hand",
    .examples = "  mpisim step -n 3 race.c\n"
                "  mpisim step -n 3 --races-only --save mine.schedule race.c\n",
    .runs_program = true,
    .simulates = true,
    .main = step_main,
};
