/* mpisim explore: every behaviour that the standard allows. */
#include "checker/explore/explorer.h"
#include "checker/explore/summary.h"
#include "tools/cli/command_runner.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/sweep.h"

enum { JOB_LIMIT = 1024, POLL_LIMIT = 1000 };

struct explore_arguments {
    gboolean keep_going, sample;
    gint64 max_runs;
    int jobs, polls;
    char *shard, *from;
};

static GOptionGroup *explore_option_group(struct explore_arguments *given)
{
    const GOptionEntry entries[] = {
        {"keep-going", 0, 0, G_OPTION_ARG_NONE, &given->keep_going, "Go on after the first error"},
        {"max-runs", 0, 0, G_OPTION_ARG_INT64, &given->max_runs, "Stop after so many runs", "K"},
        {"sample", 0, 0, G_OPTION_ARG_NONE, &given->sample,
         "Try random schedules that are close to the default one"},
        {"polls", 0, 0, G_OPTION_ARG_INT, &given->polls,
         "How often in a row a test or probe may fail without need (default 16)", "K"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &given->from,
         "Start from this schedule, which names the program too", "SCHEDULE"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &given->jobs,
         "Runs to make at once (default: one for each core)", "J"},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &given->shard,
         "Do only the I-th of N parts; see mpisim merge", "I/N"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Exploration options", entries);
}

static bool parse_shard(const char *text, struct explorer_options *options)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 shard, shards;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, SHARD_LIMIT, &shards, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, shards, &shard, NULL))
        return false;
    options->shard = (int)shard;
    options->shards = (int)shards;
    return true;
}

static struct explorer_options check(const struct command *command,
                                     const struct explore_arguments *given)
{
    struct explorer_options options = {
        .keeps_going = given->keep_going,
        .max_runs = given->max_runs == G_MAXINT64 ? 0 : (uint64_t)given->max_runs,
        .jobs = given->jobs,
        .polls = given->polls,
        .samples = given->sample,
    };
    if (given->max_runs < 1)
        command_misused(command, "--max-runs takes a number from 1 on");
    if (given->jobs < 1 || given->jobs > JOB_LIMIT)
        command_misused(command, "--jobs takes a number from 1 to %d", JOB_LIMIT);
    if (given->polls < 1 || given->polls > POLL_LIMIT)
        command_misused(command, "--polls takes a number from 1 to %d", POLL_LIMIT);
    if (!parse_shard(given->shard ? given->shard : "1/1", &options))
        command_misused(command, "--shard takes I/N, with I from 1 to N: for example, --shard 2/8");
    return options;
}

/* Equal for shards that divide one tree of runs in one way. */
static char *setup_digest(const struct program_options *program,
                          const struct explorer_options *options)
{
    struct schedule *setup = schedule_of_command(program, "");
    g_ptr_array_add(setup->options,
                    g_strdup_printf("%s %d %d %d", setup->program_digest, options->polls,
                                    options->samples, options->seeded));
    setup->seed = options->seed;
    if (options->start)
        g_array_append_vals(setup->answers, options->start->data, options->start->len);
    schedule_seal(setup);
    char *digest = g_steal_pointer(&setup->seal);
    schedule_free(setup);
    return digest;
}

static void explore_ranks(struct command_runner *runner, void *context)
{
    const struct explorer_options *options = context;
    explore(&runner->base, options);
    const char *model = runner->options.model;
    if (model && g_ascii_strcasecmp(model, "standard") != 0)
        report_gap(runner->base.report, "only what the model allows was explored");
    if (runner->scenario && runner->scenario->has_rules)
        report_gap(runner->base.report, "only what the scenario's rules allow was explored");
    g_autofree char *digest = setup_digest(&runner->options, options);
    json_object_set_new(json_object_get(runner->base.report->extra, "exploration"), "setup",
                        json_string(digest));
}

static void explore_opened(struct command_runner *runner, struct explorer_options options)
{
    /* The seed orders the runs, and makes no choice within them. */
    options.seeded = runner->base.seeded;
    options.seed = runner->base.seed;
    runner->base.seeded = false;
    options.saves = runner->save != NULL;
    /* Shards may share a folder, and one that began late would find the files of another. */
    runner->base.files = options.shards > 1 ? FILES_PRIVATE : FILES_KEPT;
    if (options.start)
        command_runner_rename(runner, "-explored");
    if (options.shards > 1) {
        g_autofree char *suffix = g_strdup_printf("-shard-%d", options.shard);
        command_runner_rename(runner, suffix);
    }
    sweep(runner, explore_ranks, &options);
}

static int explore_main(const struct command *command, int argc, char **argv)
{
    struct command_runner runner;
    command_runner_init(&runner, command);
    struct explore_arguments given = {.max_runs = G_MAXINT64,
                                      .jobs = (int)MIN(g_get_num_processors(), JOB_LIMIT),
                                      .polls = EXPLORER_POLLS};
    command_runner_parse(
        &runner, command, argv,
        OPTION_GROUPS(explore_option_group(&given),
                      schedule_option_group(&runner, "Try the runs in a random order")));
    if (!runner.options.argv[0] && !given.from)
        command_misused(command, "name a program to explore");
    struct explorer_options options = check(command, &given);

    struct schedule *start = NULL;
    if (given.from) {
        start = command_runner_open_schedule(&runner, given.from, runner.options.argv);
        options.start = start ? start->answers : NULL;
        runner.options.schedule_version = 0; /* its defaults would hide behaviours */
    } else {
        runner.sweeps = options.shards == 1;
        command_runner_open(&runner, input_new(true));
    }
    if (runner.base.runtime)
        explore_opened(&runner, options);
    timed_lines_free(runner.base.timed_lines);
    int status = command_runner_finish(&runner);
    schedule_free(start);
    g_free(given.shard);
    g_free(given.from);
    return status;
}

const struct command command_explore = {
    .name = "explore",
    .operands = "PROGRAM [ARGS]",
    .summary = "Try every behaviour of a program that the standard allows",
    .examples = "  mpisim explore -n 4 app.c\n"
                "  mpisim explore -n 64 --sample --max-time 60 ./app input.dat\n"
                "  mpisim explore -n 8 --shard 2/16 --json part-2.json ./app\n"
                "  mpisim explore --from recorded.schedule\n",
    .runs_program = true,
    .simulates = true,
    .main = explore_main,
};
