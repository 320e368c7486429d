/* mpisim run: one checked run. */
#include "core/system/interruption.h"
#include "tools/cli/command_runner.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/sweep.h"

static void run_opened(struct command_runner *runner, void *context)
{
    bool saves = runner->save != NULL;
    struct run_options options = {
        .deadline_us = interruption_deadline_us(), .logs_briefly = !saves, .reruns = RERUN_FOR_ALL};
    run_free(runner_run_once(&runner->base, options, saves));
}

static int run_main(const struct command *command, int argc, char **argv)
{
    struct command_runner runner;
    command_runner_init(&runner, command);
    command_runner_parse(&runner, command, argv,
                         OPTION_GROUPS(schedule_option_group(
                             &runner, "Make every choice at random, from this seed")));
    if (!runner.options.argv[0])
        command_misused(command, "name a program to run");

    runner.sweeps = true;
    if (command_runner_open(&runner, input_new(runner.save != NULL)))
        sweep(&runner, run_opened, NULL);
    return command_runner_finish(&runner);
}

const struct command command_run = {
    .name = "run",
    .operands = "PROGRAM [ARGS]",
    .summary = "Run a program once on a simulated cluster, and check it",
    .examples = "  mpisim run -n 4 app.c\n"
                "  mpisim run -n 1-4,7 app.c\n"
                "  mpisim run -n 64 --platform cluster.xml ./app input.dat\n"
                "  mpisim run -n 2 --model strict --json report.json python3 script.py\n",
    .runs_program = true,
    .simulates = true,
    .main = run_main,
};
