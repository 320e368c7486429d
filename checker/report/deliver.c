/* The report's options, and the writing of what they ask for. */
#include "checker/report/checks.h"
#include "checker/report/formats.h"
#include "checker/report/suppressions.h"
#include "checker/report/text.h"
#include "checker/timeline/account.h"
#include "checker/timeline/chart.h"
#include "core/system/files.h"

/* A report that could not be made must not empty the file. */
static GString *format_suppressions(const struct report *report)
{
    return report->failure ? NULL : suppressions_format(report->diagnostics);
}

static const struct format {
    const char *option, *description;
    size_t path_offset; /* in struct report_options */
    GString *(*write)(const struct report *report);
} formats[] = {
    {"json", "Write the report as JSON", offsetof(struct report_options, json), format_json},
    {"junit", "Write the report as JUnit XML", offsetof(struct report_options, junit),
     format_junit},
    {"sarif", "Write the report as SARIF", offsetof(struct report_options, sarif), format_sarif},
    {"html", "Write a page with the findings and a timeline", offsetof(struct report_options, html),
     format_html},
    {"perfetto", "Write a trace that Perfetto opens", offsetof(struct report_options, perfetto),
     format_perfetto},
    {"write-suppressions", "Write suppressions that hide exactly these findings",
     offsetof(struct report_options, baseline), format_suppressions},
};

static char **path_field(const struct report_options *options, const struct format *format)
{
    return (char **)((char *)options + format->path_offset);
}

GOptionGroup *report_option_group(struct report_options *options)
{
    GOptionGroup *group = g_option_group_new("report", "Report options:", "", NULL, NULL);
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        g_option_group_add_entries(
            group, (GOptionEntry[]){{format->option, 0, 0, G_OPTION_ARG_FILENAME,
                                     path_field(options, format), format->description, "FILE"},
                                    G_OPTION_ENTRY_NULL});
    const GOptionEntry entries[] = {
        {"trace", 0, 0, G_OPTION_ARG_NONE, &options->trace, "Print the run as a sequence chart"},
        {"account", 0, 0, G_OPTION_ARG_NONE, &options->account,
         "List what was left at shutdown, and the callbacks that ran"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict, "Exit with 1 for a warning too"},
        {"allow-returned-errors", 0, 0, G_OPTION_ARG_NONE, &options->allows_returned_errors,
         "Make a note of each error that a call returns to the program"},
        {"allow-no-mpi", 0, 0, G_OPTION_ARG_NONE, &options->allows_no_mpi,
         "Let a program that never calls MPI pass, with a note"},
        {"no-fixes", 0, 0, G_OPTION_ARG_NONE, &options->no_fixes, "Hide the suggested fixes"},
        {"suppress", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->suppress,
         "Leave out a rule, or what fits 'KEY=PATTERN ...'", "WHAT"},
        {"suppressions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->suppression_files,
         "Read suppressions from a file", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_group_add_entries(group, entries);
    return group;
}

void report_options_clear(struct report_options *options)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        g_free(*path_field(options, &formats[i]));
    g_strfreev(options->suppress);
    g_strfreev(options->suppression_files);
    *options = (struct report_options){0};
}

bool report_uses_stdout(const struct report_options *options)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (g_strcmp0(*path_field(options, &formats[i]), "-") == 0)
            return true;
    return false;
}

static bool load_suppressions(struct report *report, GError **error)
{
    const struct report_options *options = report->options;
    for (char **path = options->suppression_files; path && *path; path++)
        file_protect(*path);
    for (char **path = options->suppression_files; path && *path; path++)
        if (!suppressions_read(report->suppressions, *path, error))
            return false;
    for (char **line = options->suppress; line && *line; line++)
        if (!suppressions_add(report->suppressions, *line, "--suppress", error))
            return false;
    return true;
}

static bool check_paths(const struct report_options *options, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = *path_field(options, &formats[i]);
        if (path && !file_check_writable(path, error))
            return false;
        if (path && !g_hash_table_add(taken, g_canonicalize_filename(path, NULL)))
            return refuse(error, "two reports would be written to %s", path);
    }
    return true;
}

bool report_prepare(struct report *report, GError **error)
{
    return load_suppressions(report, error) && check_paths(report->options, error);
}

static void write_files(struct report *report)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = *path_field(report->options, &formats[i]);
        g_autoptr(GString) text = path ? formats[i].write(report) : NULL;
        g_autoptr(GError) error = NULL;
        if (text && !file_write(path, text->str, text->len, &error))
            report_fail(report, "%s", error->message);
    }
}

static void show_run(struct report *report, struct page *page)
{
    for (guint i = 0; i < report->timelines->len; i++)
        timeline_close(report->timelines->pdata[i]);
    const struct timeline *timeline = report->shown;
    if (!timeline)
        return;
    if (report->options->trace)
        chart_print(timeline, page);
    if (report->options->account) {
        account_print(timeline->account, page);
        json_object_set_new(report->extra, "account", account_to_json(timeline->account));
    }
}

int report_deliver(struct report *report)
{
    if (report->judge)
        report->judge->judge(report->judge, report);
    if (fflush(stdout) != 0 || ferror(stdout))
        report_fail(report, "the program's output could not be written in full");
    diagnostics_sort(report->diagnostics);
    if (report->checks->len == 0)
        checks_compute(report);

    /* The text comes first: the source files that it reads are then inputs, and safe. */
    struct page page = page_new(stderr);
    show_run(report, &page);
    text_diagnostics(&page, report->diagnostics);
    write_files(report);
    text_summary(&page, report);
    page_flush(&page, stderr);
    return report_exit_status(report);
}
