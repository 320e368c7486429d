/* mpisim run: one checked run. */
#include "core/cli/commands.h"
#include "core/cli/invocation.h"

static GOptionGroup *run_option_group(double *max_seconds)
{
    const GOptionEntry entries[] = {
        {"max-time", 0, 0, G_OPTION_ARG_DOUBLE, max_seconds,
         "Give the run up after so many seconds (default: never)", "S"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Run options", entries);
}

static int run_main(const struct command *command, int argc, char **argv)
{
    struct invocation invocation;
    invocation_init(&invocation, command);
    double max_seconds = COMMAND_ENDLESS_SECONDS;
    invocation_parse(
        &invocation, argv,
        OPTION_GROUPS(run_option_group(&max_seconds),
                      schedule_option_group(&invocation.schedules,
                                            "Make every choice at random, from this seed")));
    if (!invocation.launch.argv[0])
        command_misused(command, "name a program to run");
    max_seconds = command_time_limit(command, max_seconds);

    bool saves = invocation.schedules.save != NULL;
    struct staging *staging = invocation_open(&invocation, input_new(saves));
    struct script script = {.deadline_us = trial_deadline(max_seconds), .logs_briefly = !saves};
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
