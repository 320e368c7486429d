/* mpisim step: a run in which the user makes the choices. */
#include "checker/runner/interactive_chooser.h"
#include "core/system/interruption.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/invocation.h"

static void step(struct staging *staging, bool races_only)
{
    unsigned kinds = races_only ? ~(1U << CHOICE_BUFFER | 1U << CHOICE_SYNC) : ~0U;
    g_autoptr(GArray) answers = interactive_chooser_hold(&staging->stage, stdin, kinds);
    if (!answers) {
        report_end_run(staging->report,
                       &(struct run_result){.end = WORLD_GAVE_UP,
                                            .reason = "the run was left unfinished",
                                            .signal = interruption_signal()});
        return;
    }
    /* The output has been seen already. */
    struct script script = {.answers = answers, .drops_output = true};
    trial_free(staging_run_once(staging, script, staging->is_named));
}

static int step_main(const struct command *command, int argc, char **argv)
{
    struct invocation invocation;
    invocation_init(&invocation, command);
    gboolean races_only = false;
    const GOptionEntry entries[] = {{"races-only", 0, 0, G_OPTION_ARG_NONE, &races_only,
                                     "Do not ask whether sends are buffered or collectives wait"},
                                    G_OPTION_ENTRY_NULL};
    invocation_parse(&invocation, argv,
                     OPTION_GROUPS(command_options("Step options", entries),
                                   schedule_option_group(&invocation.schedules, NULL)));
    if (!invocation.launch.argv[0])
        command_misused(command, "name a program to step through");

    if (invocation_open(&invocation, input_new_from(NULL)))
        step(invocation.staging, races_only);
    return invocation_finish(&invocation);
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
