/* mpisim run: one checked run. */
#include "core/cli/commands.h"
#include "core/cli/staging.h"

static GOptionGroup *run_option_group(double *max_seconds)
{
    const GOptionEntry entries[] = {
        {"max-time", 0, 0, G_OPTION_ARG_DOUBLE, max_seconds,
         "Give the run up after so many seconds (default: never)", "S"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Run options", entries);
}

static int64_t deadline_after(double seconds)
{
    return seconds < COMMAND_ENDLESS_SECONDS
               ? g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC)
               : 0;
}

static int run_main(const struct command *command, int argc, char **argv)
{
    struct launch_options options = {0};
    struct report_options report_options = {0};
    struct schedule_options schedule_options = {0};
    double max_seconds = COMMAND_ENDLESS_SECONDS;
    options.argv = command_parse(
        command, argv,
        OPTION_GROUPS(
            launch_option_group(&options), run_option_group(&max_seconds),
            schedule_option_group(&schedule_options, "Make every choice at random, from this seed"),
            cluster_option_group(&options.cluster), report_option_group(&report_options)));
    if (!options.argv[0])
        command_misused(command, "name a program to run");
    if (!(max_seconds > 0))
        command_misused(command, "--max-time takes a positive number of seconds");

    struct report *report = report_new(command->name, &report_options);
    bool saves = schedule_options.save != NULL;
    struct staging *staging = staging_open(&options, &schedule_options, input_new(saves), report);
    struct script script = {.deadline_us = deadline_after(max_seconds), .logs_briefly = !saves};
    if (staging)
        trial_free(staging_run_once(staging, script, saves));
    int status = report_deliver(report);

    staging_free(staging);
    report_free(report);
    schedule_options_clear(&schedule_options);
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
    .simulates = true,
    .main = run_main,
};
