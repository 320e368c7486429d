/* mpisim run: one checked run. */
#include "core/cli/commands.h"
#include "core/cli/launch.h"

static void run_once(struct launch *launch, struct report *report)
{
    struct findings *findings = findings_new();
    struct run_setup setup = launch_setup(launch, findings);
    launch_run(launch, &setup, findings, report);
    findings_free(findings);
}

static int run_main(const struct command *command, int argc, char **argv)
{
    struct launch_options options = {0};
    struct report_options report_options = {0};
    options.argv = command_parse(command, argv,
                                 OPTION_GROUPS(launch_option_group(&options),
                                               cluster_option_group(&options.cluster),
                                               report_option_group(&report_options)));
    if (!options.argv[0])
        command_misused(command, "name a program to run");

    struct report *report = report_new(command->name, &report_options);
    struct launch *launch = launch_open(&options, report);
    if (launch)
        run_once(launch, report);
    int status = report_deliver(report);

    launch_free(launch);
    report_free(report);
    report_options_clear(&report_options);
    launch_options_clear(&options);
    return status;
}

const struct command command_run = {
    .name = "run",
    .operands = "PROGRAM [ARGS]",
    .summary = "Run a program once on a simulated cluster, and check it",
    .examples = "  mpisim run -n 4 app.c\n"
                "  mpisim run -n 64 --platform cluster.xml ./app input.dat\n"
                "  mpisim run -n 2 --model strict --json report.json python3 script.py\n",
    .runs_program = true,
    .main = run_main,
};
