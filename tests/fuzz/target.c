#include "tests/fuzz/target.h"

#include "checker/explore/merge.h"
#include "checker/findings/findings.h"
#include "checker/report/formats.h"
#include "checker/report/suppressions.h"
#include "checker/report/text.h"
#include "checker/schedule/schedule.h"
#include "checker/timeline/account.h"
#include "checker/timeline/chart.h"
#include "core/common/soft_counts.h"
#include "models/libraries/model.h"
#include "models/platforms/placement.h"
#include "models/platforms/platform.h"
#include "models/simgrid/engine.h"
#include "scenarios/director/scenario.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/recording.h"
#include "tests/fuzz/source.h"
#include "tests/fuzz/tape.h"
#include "tools/cli/rank_counts.h"
#include "tools/compile/make_rule.h"
#include "tools/compile/mpiexec.h"
#include "tools/conform/habits.h"
#include "tools/mark/attempt.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HOSTS = 8 };

/* The path of a file that holds the input until the next call. */
static char *as_file(const GByteArray *input)
{
    static char *path;
    static int file;
    if (!path) {
        file = memfd_create("input", MFD_CLOEXEC);
        path = g_strdup_printf("/proc/self/fd/%d", file);
    }
    g_assert_no_errno(ftruncate(file, 0));
    g_assert_no_errno((int)pwrite(file, input->data, input->len, 0));
    return path;
}

static char *as_text(const GByteArray *input)
{
    return input->len > 0 ? g_strndup((const char *)input->data, input->len) : g_strdup("");
}

/* Input is either taken, or refused with the name of the file. */
static void check_answer(bool taken, GError **error)
{
    g_assert_true(taken == !*error);
    if (*error && !strstr((*error)->message, "/proc/self/fd/"))
        g_error("the file is not named in: %s", (*error)->message);
    g_clear_error(error);
}

GByteArray *target_read_seed(const char *path)
{
    char *data = NULL;
    size_t bytes = 0;
    GError *error = NULL;
    g_file_get_contents(path, &data, &bytes, &error);
    g_assert_no_error(error);
    return g_byte_array_new_take((guint8 *)data, bytes);
}

void target_render(struct report *report)
{
    struct page page = page_new(stderr);
    for (guint i = 0; i < report->timelines->len; i++) {
        struct timeline *timeline = report->timelines->pdata[i];
        timeline_close(timeline);
        chart_print(timeline, &page);
        account_print(timeline->account, &page);
    }
    for (guint i = 0; i < report->diagnostics->len; i++)
        text_diagnostic(&page, report->diagnostics->pdata[i]);
    text_summary(&page, report);
    g_string_free(page.text, true);

    GString *(*const formats[])(const struct report *) = {format_json, format_junit, format_sarif,
                                                          format_perfetto, format_html};
    for (size_t i = 0; i < COUNT_OF(formats) - !report->options->html; i++)
        g_string_free(formats[i](report), true);
    report_free(report);
}

/* What is read must also survive being written and read again. */
static void feed_schedule(const GByteArray *input)
{
    GError *error = NULL;
    struct schedule *schedule = schedule_read(as_file(input), &error);
    check_answer(schedule, &error);
    if (!schedule)
        return;
    g_autoptr(GString) text = schedule_format(schedule);
    struct schedule *again = schedule_parse(text->str, "its own output", &error);
    g_assert_no_error(error);
    g_autoptr(GString) text_again = schedule_format(again);
    g_assert_cmpstr(text->str, ==, text_again->str);
    schedule_free(again);
    schedule_free(schedule);
}

static void feed_suppressions(const GByteArray *input)
{
    GError *error = NULL;
    struct suppressions *suppressions = suppressions_new();
    check_answer(suppressions_read(suppressions, as_file(input), &error), &error);
    struct diagnostic *diagnostic = diagnostic_new(RULE_ID_DEADLOCK);
    diagnostic->identity = g_strdup("deadlock");
    suppressions_match(suppressions, diagnostic);
    diagnostic_free(diagnostic);
    suppressions_free(suppressions);
}

static void feed_platform(const GByteArray *input)
{
    GError *error = NULL;
    struct platform *platform = platform_read(as_file(input), HOSTS, &error);
    check_answer(platform, &error);
    g_clear_pointer(&platform, platform_free);
}

static void feed_hostfile(const GByteArray *input)
{
    tape_cluster();
    GError *error = NULL;
    struct placement placement = {.ranks_per_host = 1};
    bool taken = placement_read_hostfile(&placement, as_file(input), &error) &&
                 placement_highest_number(&placement) >= 0 &&
                 placement_find_hosts(&placement, &error);
    check_answer(taken, &error);
    for (int process = 0; taken && process < HOSTS; process++)
        g_assert_cmpuint(placement_host(&placement, process), <, engine_host_count());
    placement_clear(&placement);
}

static void feed_model(const GByteArray *input)
{
    GError *error = NULL;
    struct model *model = model_load(as_file(input), &error);
    check_answer(model, &error);
    model_free(model);
}

static void feed_scenario(const GByteArray *input)
{
    GError *error = NULL;
    struct scenario *scenario = scenario_load(as_file(input), &error);
    check_answer(scenario, &error);
    scenario_free(scenario);
}

/* It steers the logs of a real run, which `gather` leaves in the current folder. */
static void feed_director(const GByteArray *input)
{
    static GByteArray *logs;
    if (!logs)
        logs = target_read_seed("directed-logs");
    struct scenario *scenario = scenario_load(as_file(input), NULL);
    if (scenario)
        tape_play_directed(logs, scenario);
    scenario_free(scenario);
}

static void feed_litmus(const GByteArray *input)
{
    /* Not a file among our descriptors, which its #include lines could then name. */
    g_autofree char *text = as_text(input);
    g_autofree char *path = g_canonicalize_filename("litmus-input.c", NULL);
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
    struct litmus *litmus = litmus_read_file("input", path, NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    if (litmus) {
        g_assert_cmpint(litmus->ranks, >, 0);
        litmus_append_source(litmus, source, NULL);
    }
    litmus_free(litmus);
}

/* What a litmus program and its launcher print, and the model that is made of that. */
static void feed_outcome(const GByteArray *input)
{
    g_autofree char *output = as_text(input);
    struct litmus_test *measurement = litmus_test_new(&(struct litmus){.name = "input"});
    g_autoptr(GPtrArray) measurements = g_ptr_array_new();
    g_ptr_array_add(measurements, measurement);
    outcome_set_count(measurement->seen, outcome_parse(output));

    struct outcome *second_half = outcome_parse(output + strlen(output) / 2);
    outcome_set_parting(measurement->seen, second_half);
    outcome_free(second_half);

    struct library library = {&(struct library_options){.compiler = "cc", .launcher = ""}};
    json_auto_t *habits = habits_gather(measurements, &library);
    g_free(habits_to_model(habits, measurements, &library));
    litmus_test_free(measurement);
}

static void feed_make_rule(const GByteArray *input)
{
    g_autofree char *text = as_text(input);
    g_auto(GStrv) names = make_rule_prerequisites(text);
    for (char **name = names; *name; name++)
        g_assert_cmpstr(*name, !=, "");
}

/* Options may change the folder and the environment, so both are put back. */
static void translate_mpiexec(char **words)
{
    int folder = open(".", O_PATH | O_CLOEXEC);
    char **environment = environ;
    environ = (char *[]){NULL};

    g_autoptr(GError) error = NULL;
    g_auto(GStrv) translated = mpiexec_translate(words, &error);
    environ = environment;
    g_assert_true(!translated == !!error);
    g_assert_no_errno(fchdir(folder));
    close(folder);
}

/* As a command with a word on each line, and as a file of programs. */
static void feed_mpiexec(const GByteArray *input)
{
    g_autofree char *text = as_text(input);
    g_autofree char *lines = g_strconcat("mpiexec\n", text, NULL);
    g_auto(GStrv) words = g_strsplit(lines, "\n", -1);
    translate_mpiexec(words);
    translate_mpiexec((char *[]){"mpiexec", "-configfile", as_file(input), NULL});
}

/* As the value of -n, and of a spawn's info key "soft". */
static void feed_counts(const GByteArray *input)
{
    enum { WANTED = 12 };
    g_autofree char *text = as_text(input);
    int granted = soft_counts_largest(text, WANTED);
    g_assert_true(granted >= 0 && granted <= WANTED);
    g_assert_cmpint(soft_counts_largest(text, granted), ==, granted);

    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) counts = rank_counts_parse(text, &error);
    g_assert_true(!counts == !!error);
    for (guint i = 0; counts && i < counts->len; i++)
        g_assert_cmpint(rank_counts_at(counts, i), >, i > 0 ? rank_counts_at(counts, i - 1) : 0);
    if (counts)
        g_free(rank_counts_describe(counts));
}

/* As a student's source, and as what that prints. */
static void feed_submission(const GByteArray *input)
{
    const struct submission submission = {.sources = (char *[]){as_file(input), NULL}};
    submission_reads_input(&submission);
    submission_divides_by(&submission, 4);
    submission_names_call(&submission, "MPI_Send");

    g_autofree char *text = as_text(input);
    g_autofree char *normal = output_normalise(text, input->len % 2);
    g_autofree char *again = output_normalise(normal, input->len % 2);
    g_assert_cmpstr(normal, ==, again);
}

/* The input describes a site, and is also the source that a second site points into. A source is
 * read once for each name, so every input gets a new one. */
static void feed_site(const GByteArray *input)
{
    static const struct report_options options;
    static unsigned inputs;
    g_autofree char *text = as_text(input);
    g_autofree char *source = g_strdup_printf("site-%u.c", inputs++);
    g_autofree char *into_source = g_strdup_printf("MPI_Send\n:%u %s", inputs % 2 + 1, source);
    g_assert_no_errno(symlink(as_file(input), source));

    const struct location locations[] = {
        {.site = site_intern(text, strlen(text)), .arguments = ARGUMENTS("a", "b", "c")},
        {.rank = 1, .site = site_intern(into_source, strlen(into_source))}};
    struct findings *findings = findings_new();
    struct finding_sink *sink = findings_sink(findings);
    sink->add(sink, FINDING(RULE_DEADLOCK, locations, COUNT_OF(locations), .unentered = NULL,
                            .cancelled = NULL));
    struct report *report = report_new("run", &options);
    report_add_findings(report, findings);
    target_render(report);
    findings_free(findings);
    unlink(source);
}

static void feed_report(const GByteArray *input)
{
    static const struct report_options options;
    GError *error = NULL;
    struct report *report = report_new("merge", &options);
    check_answer(merge_reports(report, (char *[]){as_file(input), NULL}, &error), &error);
    target_render(report);
}

static const struct target targets[] = {
    {"counts", feed_counts, mutate_text},
    {"director", feed_director, mutate_text},
    {"hostfile", feed_hostfile, mutate_text},
    {"litmus", feed_litmus, mutate_text},
    {"make-rule", feed_make_rule, mutate_text},
    {"model", feed_model, mutate_text},
    {"mpiexec", feed_mpiexec, mutate_text},
    {"outcome", feed_outcome, mutate_text},
    {"platform", feed_platform, mutate_text},
    {"recording", recording_feed, mutate_text},
    {"report", feed_report, mutate_text},
    {"scenario", feed_scenario, mutate_text},
    {"schedule", feed_schedule, mutate_text},
    {"site", feed_site, mutate_text},
    {"source", source_feed, mutate_text},
    {"submission", feed_submission, mutate_text},
    {"suppressions", feed_suppressions, mutate_text},
    {"wire", tape_play, tape_mutate},
};

const struct target *target_named(const char *name)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (g_strcmp0(targets[i].name, name) == 0)
            return &targets[i];
    g_printerr("name a target:");
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        g_printerr(" %s", targets[i].name);
    g_printerr("\n");
    exit(EXIT_UNABLE);
}
