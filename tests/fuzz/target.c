#include "tests/fuzz/target.h"

#include "checker/explore/merge.h"
#include "checker/report/formats.h"
#include "checker/report/suppressions.h"
#include "checker/report/text.h"
#include "checker/schedule/schedule.h"
#include "checker/timeline/account.h"
#include "checker/timeline/chart.h"
#include "core/sim/engine.h"
#include "models/cluster.h"
#include "models/model.h"
#include "models/placement.h"
#include "models/platform.h"
#include "scenarios/director/scenario.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/recording.h"
#include "tests/fuzz/source.h"
#include "tests/fuzz/tape.h"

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

/* Input is either taken, or refused with the name of the file. */
static void check_answer(bool taken, GError **error)
{
    g_assert_true(taken == !*error);
    if (*error && !strstr((*error)->message, "/proc/self/fd/"))
        g_error("the file is not named in: %s", (*error)->message);
    g_clear_error(error);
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
    struct diagnostic *diagnostic = diagnostic_new(RULE_DEADLOCK);
    diagnostic->message = g_strdup("a message");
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
    static struct cluster *cluster;
    if (!cluster)
        cluster = cluster_open(&(struct cluster_options){.ranks = HOSTS}, NULL);
    GError *error = NULL;
    struct placement placement = {.ranks_per_host = 1};
    bool taken = placement_read_hostfile(&placement, as_file(input), &error);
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

static void feed_report(const GByteArray *input)
{
    static const struct report_options options;
    GError *error = NULL;
    struct report *report = report_new("merge", &options);
    check_answer(merge_reports(report, (char *[]){as_file(input), NULL}, &error), &error);
    target_render(report);
}

static const struct target targets[] = {
    {"wire", tape_play, tape_mutate},         {"schedule", feed_schedule, mutate_text},
    {"platform", feed_platform, mutate_text}, {"suppressions", feed_suppressions, mutate_text},
    {"hostfile", feed_hostfile, mutate_text}, {"model", feed_model, mutate_text},
    {"scenario", feed_scenario, mutate_text}, {"report", feed_report, mutate_text},
    {"source", source_feed, mutate_text},     {"recording", recording_feed, mutate_text},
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
