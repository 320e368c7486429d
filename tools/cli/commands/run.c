/* mpisim run: one checked run. */
#include "core/system/interruption.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/invocation.h"

static int run_main(const struct command *command, int argc, char **argv)
{
    struct invocation invocation;
    invocation_init(&invocation, command);
    invocation_parse(&invocation, argv,
                     OPTION_GROUPS(schedule_option_group(
                         &invocation.schedules, "Make every choice at random, from this seed")));
    if (!invocation.launch.argv[0])
        command_misused(command, "name a program to run");

    bool saves = invocation.schedules.save != NULL;
    struct staging *staging = invocation_open(&invocation, input_new(saves));
    struct script script = {.deadline_us = interruption_deadline_us(), .logs_briefly = !saves};
    if (staging)
        trial_free(staging_run_once(staging, script, saves));
    return invocation_finish(&invocation);
}

const struct command command_run = {
    .name = "run",
    .operands = "PROGRAM [ARGS]",
    .summary = "Run a program once on a simulated cluster, and check it",
    .examples = "  mpisim run -n 4 app.c\n"
                "  mpisim run -n 64 --platform cluster.xml ./app input.dat\n"
                "  mpisim run -n 2 --model strict --json report.json python3 script.py\n",
    .runs_program = true,
    .simulates = true,
    .main = run_main,
};
