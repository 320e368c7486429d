/* mpisim mark: a mark and a report for each submission in a folder. */
#include "checker/text/terminal.h"
#include "core/system/files.h"
#include "core/system/interruption.h"
#include "core/system/scratch.h"
#include "core/system/shipped.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/rank_counts.h"
#include "tools/compile/language.h"
#include "tools/mark/results.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 30, DEFAULT_RUNS = 10000, INPUT_MEBIBYTES = 64, PIPE_WAIT_MS = 1000 };

struct mark_arguments {
    char *ranks, *input, *expected, *results;
    char **required, **suppressed;
    gboolean exact, any_order, lenient, fixes;
    double seconds;
    int max_runs;
};

static GOptionGroup *mark_option_group(struct mark_arguments *given)
{
    const GOptionEntry entries[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &given->ranks,
         "The number of ranks, or a list such as 1-4,7", "N"},
        {"exact", 0, 0, G_OPTION_ARG_NONE, &given->exact, "Try no other number of ranks than N"},
        {"input", 0, 0, G_OPTION_ARG_FILENAME, &given->input,
         "What rank 0 reads (default: FOLDER/input.txt, or standard input)", "FILE"},
        {"expected", 0, 0, G_OPTION_ARG_FILENAME, &given->expected,
         "What must be printed (default: FOLDER/expected.txt, if it is there)", "FILE"},
        {"any-order", 0, 0, G_OPTION_ARG_NONE, &given->any_order,
         "The expected lines may come in any order"},
        {"require", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->required,
         "A call that must be made, or a list of which one must", "CALL,..."},
        {"time-limit", 0, 0, G_OPTION_ARG_DOUBLE, &given->seconds,
         "Seconds for one submission and number of ranks (default 30)", "S"},
        {"max-runs", 0, 0, G_OPTION_ARG_INT, &given->max_runs,
         "Schedules for the same (default 10000)", "K"},
        {"lenient", 0, 0, G_OPTION_ARG_NONE, &given->lenient, "Let warnings pass"},
        {"suppress", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->suppressed,
         "Leave out a rule, or what fits 'KEY=PATTERN ...'", "WHAT"},
        {"fixes", 0, 0, G_OPTION_ARG_NONE, &given->fixes,
         "Show the suggested fixes in the reports"},
        {"results", 0, 0, G_OPTION_ARG_FILENAME, &given->results,
         "Where the reports go (default: marks)", "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Marking options", entries);
}

static void check_calls(const struct command *command, const char *list)
{
    if (!g_regex_match_simple("^MPI_\\w+(,MPI_\\w+)*$", list, G_REGEX_CASELESS, 0))
        command_misused(command, "--require takes calls, as in MPI_Reduce,MPI_Allreduce");
    g_autofree char *header = shipped_mpi_path("include/mpi.h");
    g_auto(GStrv) calls = g_strsplit(list, ",", -1);
    for (char **call = calls; *call; call++) {
        g_autofree char *declaration = g_strdup_printf(" %s\\(", *call);
        if (!source_matches(header, NULL, declaration))
            command_misused(command, "--require: MPI has no call %s", *call);
    }
}

static void check(const struct command *command, const struct mark_arguments *given)
{
    if (!given->ranks)
        command_misused(command, "say how many ranks to run: for example, -n 4");
    if (!(given->seconds > 0) || given->max_runs < 1)
        command_misused(command, "--time-limit and --max-runs take positive numbers");
    for (char **calls = given->required; calls && *calls; calls++)
        check_calls(command, *calls);
}

static void default_to(char **path, const char *folder, const char *name)
{
    g_autofree char *usual = g_build_filename(folder, name, NULL);
    if (!*path && g_file_test(usual, G_FILE_TEST_IS_REGULAR))
        *path = g_steal_pointer(&usual);
}

/* A pipe that stays silent was only inherited, as from a job's runner. */
static bool is_input_redirected(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 &&
           (S_ISREG(status.st_mode) ||
            (S_ISFIFO(status.st_mode) &&
             poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, PIPE_WAIT_MS) > 0));
}

/* Sets `copy`, which every submission can read from its start, unless there is no input. */
static bool keep_input(const char *given, struct scratch *scratch, char **copy, GError **error)
{
    if (!given && !is_input_redirected())
        return true;
    g_autoptr(GString) input = file_read(given ? given : "/dev/stdin", INPUT_MEBIBYTES, error);
    if (!input || (!given && input->len == 0))
        return input != NULL;
    return scratch_open(scratch, NULL, error) &&
           file_write(*copy = g_build_filename(scratch->path, "input", NULL), input->str,
                      input->len, error);
}

static GPtrArray *explore_options(const struct mark_arguments *given)
{
    GPtrArray *options = flags_new();
    if (!given->lenient)
        flags_add(options, ARGUMENTS("--strict"));
    if (!given->fixes)
        flags_add(options, ARGUMENTS("--no-fixes"));
    for (char **what = given->suppressed; what && *what; what++)
        flags_add(options, ARGUMENTS("--suppress", *what));
    return options;
}

static bool mark_folder(const struct mark_arguments *given, char **operands,
                        struct scratch *scratch, GError **error)
{
    const char *results = given->results ? given->results : "marks";
    const char *const ignored[] = {results, given->input, given->expected};
    g_autofree char *folder = g_strconcat(*operands[0] == '-' ? "./" : "", operands[0], NULL);
    g_autoptr(GArray) counts = NULL;
    g_autoptr(GPtrArray) submissions = NULL;
    g_autofree char *expected = NULL;
    g_autofree char *input = NULL;
    if (!(counts = rank_counts_parse(given->ranks, error)) ||
        !(submissions = submissions_find(folder, ignored, COUNT_OF(ignored), error)) ||
        (given->expected && !(expected = file_read_text(given->expected, 1, error))) ||
        !keep_input(given->input, scratch, &input, error))
        return false;

    g_autoptr(GPtrArray) options = explore_options(given);
    const struct exercise exercise = {
        .rank_counts = counts,
        .options = (const char *const *)options->pdata,
        .arguments = (const char *const *)operands + 1 + (g_strcmp0(operands[1], "--") == 0),
        .input = input,
        .expected = expected,
        .required = (const char *const *)given->required,
        .results = results,
        .seconds = given->seconds,
        .max_runs = DECIMAL(given->max_runs),
        .any_order = given->any_order,
        .is_for_one_count = given->exact,
    };
    g_autoptr(GPtrArray) markings = markings_make(&exercise, submissions, error);
    g_autoptr(GString) csv = markings ? results_to_csv(markings) : NULL;
    return csv && file_write("-", csv->str, csv->len, error);
}

/* So that no submission fills the disk by writing without end. */
static void limit_file_size(void)
{
    const rlim_t most = 1024L * FILE_MEBIBYTE;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur > most)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, limit.rlim_max});
}

static int mark_main(const struct command *command, int argc, char **argv)
{
    struct mark_arguments given = {.seconds = DEFAULT_SECONDS, .max_runs = DEFAULT_RUNS};
    char **operands = command_parse(command, argv, OPTION_GROUPS(mark_option_group(&given)));
    if (!operands[0])
        command_misused(command, "name the folder of submissions");
    check(command, &given);
    default_to(&given.input, operands[0], "input.txt");
    default_to(&given.expected, operands[0], "expected.txt");

    limit_file_size();
    struct scratch scratch = {0};
    GError *error = NULL;
    int signal,
        status = mark_folder(&given, operands, &scratch, &error) ? EXIT_CLEAN : command_fail(error);
    if ((signal = interruption_signal()) && signal != INTERRUPTION_TIME_LIMIT)
        status = EXIT_SIGNALLED + signal;
    else if (status == EXIT_CLEAN && interruption_is_due())
        status = EXIT_INCONCLUSIVE;
    scratch_close(&scratch);
    g_free(given.ranks);
    g_free(given.input);
    g_free(given.expected);
    g_free(given.results);
    g_strfreev(given.required);
    g_strfreev(given.suppressed);
    return status;
}

const struct command command_mark = {
    .name = "mark",
    .operands = "FOLDER [-- ARGS]",
    .summary = "Mark a folder of students' programs, and print CSV",
    .examples = "  mpisim mark -n 4 handed-in\n"
                "  mpisim mark -n 1-4,7 --input in.txt --expected out.txt handed-in\n"
                "  mpisim mark -n 4 --require MPI_Reduce,MPI_Allreduce handed-in -- 1000\n",
    .launches = true,
    .main = mark_main,
};
