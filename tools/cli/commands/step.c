/* mpisim step: a run in which the user makes the choices. */
#include "checker/runner/interactive_chooser.h"
#include "core/system/interruption.h"
#include "tools/cli/command_runner.h"
#include "tools/cli/commands/commands.h"

static void step(struct command_runner *runner, bool asks_buffering)
{
    g_autoptr(GArray) answers = interactive_chooser_hold(&runner->base, stdin, asks_buffering);
    if (!answers) {
        report_end_run(runner->base.report,
                       &(struct run_result){.end = WORLD_GAVE_UP,
                                            .reason = "the run was left unfinished",
                                            .signal = interruption_signal()});
        return;
    }
    /* The output has been seen already. */
    struct run_options options = {.answers = answers, .drops_output = true};
    run_free(runner_run_once(&runner->base, options, runner->save != NULL));
}

static int step_main(const struct command *command, int argc, char **argv)
{
    struct command_runner runner;
    command_runner_init(&runner, command);
    gboolean asks_buffering = false;
    const GOptionEntry entries[] = {{"buffering", 0, 0, G_OPTION_ARG_NONE, &asks_buffering,
                                     "Also ask whether sends are buffered and collectives wait"},
                                    {"races-only", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE,
                                     &asks_buffering, "Do not, which is the default"},
                                    G_OPTION_ENTRY_NULL};
    command_runner_parse(&runner, command, argv,
                         OPTION_GROUPS(command_options("Step options", entries),
                                       schedule_option_group(&runner, NULL)));
    if (!runner.options.argv[0])
        command_misused(command, "name a program to step through");

    if (command_runner_open(&runner, input_new_from(NULL)))
        step(&runner, asks_buffering);
    return command_runner_finish(&runner);
}

const struct command command_step = {
    .name = "step",
    .operands = "PROGRAM [ARGS]",
    .summary = "Make each choice of a run by hand",
    .examples = "  mpisim step -n 3 race.c\n"
                "  mpisim step -n 3 --buffering --save mine.schedule race.c\n",
    .runs_program = true,
    .simulates = true,
    .main = step_main,
};
