/* What a report holds, and the verdict that follows from it. */
#include "checker/report/report.h"

#include "checker/findings/symptoms.h"
#include "checker/report/suppressions.h"
#include "checker/timeline/timeline.h"
#include "core/system/interruption.h"

static void case_clear(void *data)
{
    struct report_case *each = data;
    g_free(each->name);
    g_free(each->skipped);
}

static GArray *cases_new(void)
{
    GArray *cases = g_array_new(false, false, sizeof(struct report_case));
    g_array_set_clear_func(cases, case_clear);
    return cases;
}

struct report *report_new(const char *command, const struct report_options *options)
{
    struct report *report = g_new(struct report, 1);
    *report = (struct report){
        .options = options,
        .command = command,
        .unit = "run",
        .diagnostics = diagnostics_new(),
        .checks = g_ptr_array_new(),
        .remarks = g_ptr_array_new_with_free_func(g_free),
        .gaps = gaps_new(),
        .cases = cases_new(),
        .extra = json_object(),
        .identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .suppressions = suppressions_new(),
        .timelines = g_ptr_array_new_with_free_func((GDestroyNotify)timeline_free),
    };
    return report;
}

void report_free(struct report *report)
{
    g_strfreev(report->program);
    g_ptr_array_unref(report->diagnostics);
    g_ptr_array_unref(report->checks);
    g_ptr_array_unref(report->remarks);
    g_array_unref(report->gaps);
    g_array_unref(report->cases);
    json_decref(report->extra);
    g_free(report->rank_counts);
    g_free(report->cut_short);
    g_free(report->failure);
    g_hash_table_unref(report->identities);
    suppressions_free(report->suppressions);
    g_ptr_array_unref(report->timelines);
    g_free(report);
}

bool report_suppresses(const struct report *report, const struct diagnostic *diagnostic)
{
    return suppressions_match(report->suppressions, diagnostic);
}

/* A note is reported as soon as it is met, which may be before any run is shown. */
static void lend_events(struct report *report, const struct diagnostic *repeat)
{
    for (guint i = 0; i < report->diagnostics->len; i++) {
        struct diagnostic *first = report->diagnostics->pdata[i];
        if (!first->timeline && g_str_equal(first->identity, repeat->identity))
            diagnostic_adopt_events(first, repeat);
    }
}

struct diagnostic *report_add(struct report *report, struct diagnostic *diagnostic)
{
    bool repeated = !g_hash_table_add(report->identities, g_strdup(diagnostic->identity));
    if (repeated && diagnostic->timeline)
        lend_events(report, diagnostic);
    if (repeated || report_suppresses(report, diagnostic)) {
        report->suppressed += !repeated;
        diagnostic_free(diagnostic);
        return NULL;
    }
    if (report->options->no_fixes)
        g_clear_pointer(&diagnostic->help, g_free);
    g_ptr_array_add(report->diagnostics, diagnostic);
    report->counts[rules[diagnostic->rule].severity]++;
    return diagnostic;
}

void report_withdraw(struct report *report, const char *identity)
{
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        if (g_str_equal(diagnostic->identity, identity)) {
            report->counts[rules[diagnostic->rule].severity]--;
            g_ptr_array_remove_index(report->diagnostics, i);
            return;
        }
    }
}

/* Takes `later` if it returns true. */
static bool absorb(const GPtrArray *causes, struct diagnostic *later)
{
    for (guint i = 0; i < causes->len; i++) {
        struct diagnostic *cause = causes->pdata[i];
        if (symptom_absorb(cause, later)) {
            g_ptr_array_add(cause->symptoms, later);
            return true;
        }
    }
    return false;
}

GPtrArray *report_diagnose(const struct report *report, const struct findings *findings)
{
    enum { CAUSE_LIMIT = 100 };
    g_autoptr(GPtrArray) all = findings_diagnose(findings);
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    GPtrArray *kept = diagnostics_new();
    for (guint i = 0; i < all->len; i++) {
        struct diagnostic *diagnostic = g_steal_pointer(&all->pdata[i]);
        if (absorb(causes, diagnostic))
            continue;
        g_ptr_array_add(kept, diagnostic);
        /* An error that is suppressed absorbs nothing, or a run that failed could pass. */
        if (causes->len < CAUSE_LIMIT && rules[diagnostic->rule].severity == SEVERITY_ERROR &&
            !report_suppresses(report, diagnostic))
            g_ptr_array_add(causes, diagnostic);
    }
    return kept;
}

void report_add_findings(struct report *report, const struct findings *findings)
{
    g_autoptr(GPtrArray) diagnostics = report_diagnose(report, findings);
    findings_list_gaps(findings, report->gaps);
    g_ptr_array_set_free_func(diagnostics, NULL);
    for (guint i = 0; i < diagnostics->len; i++)
        report_add(report, diagnostics->pdata[i]);
}

void report_add_case(struct report *report, const char *name, const char *skipped)
{
    struct report_case added = {g_strdup(name), g_strdup(skipped)};
    g_array_append_val(report->cases, added);
}

void report_remark(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(report->remarks, remark, g_str_equal, NULL))
        g_ptr_array_add(report->remarks, g_steal_pointer(&remark));
}

void report_gap(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gaps_add(report->gaps, what, NULL, 0);
}

void report_cut_short(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!report->cut_short)
        report->cut_short = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void report_fail(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!report->failure)
        report->failure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void report_end_run(struct report *report, const struct run_result *result)
{
    const char *reason = result->reason ? result->reason : "the run could not go on";
    report->virtual_time = result->virtual_time;
    report->ended_early |= result->end == WORLD_STOPPED || result->end == WORLD_DEADLOCKED;
    if (result->unordered || result->output_unordered)
        report_gap(report, "the order of threads or of outside events was not controlled, so "
                           "another run may differ");
    if (result->signal == INTERRUPTION_TIME_LIMIT) {
        report_cut_short(report, INTERRUPTION_LATE);
    } else if (result->signal) {
        report->signal = result->signal;
        report_cut_short(report, "interrupted by SIG%s", sigabbrev_np(result->signal));
    } else if (result->end == WORLD_FAILED || result->end == WORLD_UNSATISFIED) {
        report_fail(report, "%s", reason);
    } else if (result->end == WORLD_GAVE_UP) {
        report_cut_short(report, "%s", reason);
    } else if (!result->used_mpi && report->options->allows_no_mpi) {
        report_add(report, finding_diagnose(FINDING(RULE_MPI_NOT_USED, NULL, 0)));
    } else if (!result->used_mpi) {
        report_fail(report, "the program never called mpisim's MPI, so nothing was checked\n%s",
                    report_count(report, SEVERITY_ERROR) > 0
                        ? "it failed before it did, or is linked statically to another library"
                        : "it does not use MPI, ended before it did, or is linked statically to "
                          "another library\n"
                          "--allow-no-mpi lets such a program pass");
    } else if (result->end != WORLD_FINISHED && report_count(report, SEVERITY_ERROR) == 0) {
        report_cut_short(report, "the run ended early, at a fault that is suppressed");
    }
}

int report_count(const struct report *report, enum severity severity)
{
    return report->counts[severity];
}

bool report_is_complete(const struct report *report)
{
    return !report->cut_short && !report->failure;
}

static bool has_excused_nothing(const struct report *report)
{
    for (guint i = 0; i < report->diagnostics->len; i++) {
        enum rule_id rule = ((const struct diagnostic *)report->diagnostics->pdata[i])->rule;
        if (rule == RULE_ID_ERROR_RETURNED || rule == RULE_ID_MPI_NOT_USED)
            return false;
    }
    return report->suppressed == 0;
}

bool report_is_proof(const struct report *report)
{
    return report->is_exhaustive && report_is_complete(report) && report->gaps->len == 0 &&
           report_count(report, SEVERITY_ERROR) == 0 && has_excused_nothing(report);
}

bool report_fails_on(const struct report *report, enum severity severity)
{
    return severity == SEVERITY_ERROR || (severity == SEVERITY_WARNING && report->options->strict);
}

bool report_has_failed(const struct report *report)
{
    for (int severity = 0; severity < SEVERITIES; severity++)
        if (report_fails_on(report, severity) && report_count(report, severity))
            return true;
    return false;
}

const char *report_verdict(const struct report *report)
{
    if (report_count(report, SEVERITY_ERROR) || report_count(report, SEVERITY_WARNING))
        return "findings";
    return report_is_complete(report) ? "clean" : "inconclusive";
}

int report_exit_status(const struct report *report)
{
    if (report->signal)
        return EXIT_SIGNALLED + report->signal;
    if (report->failure)
        return EXIT_UNABLE;
    /* Work that was cut short can show a fault, but not that there is none. */
    if (report->expectation && (!report->cut_short || report_count(report, SEVERITY_ERROR)))
        return report->expectation == EXPECTATION_MET ? EXIT_CLEAN : EXIT_FINDINGS;
    if (report_has_failed(report))
        return EXIT_FINDINGS;
    return report->cut_short ? EXIT_INCONCLUSIVE : EXIT_CLEAN;
}

bool report_wants_events(const struct report *report)
{
    const struct report_options *options = report->options;
    return options->html || options->perfetto || options->trace || options->account;
}

static bool has_room_for_timeline(const struct report *report)
{
    enum { MOST_TIMELINES = 64, MOST_MOMENTS = 1 << 21 };
    int64_t moments = 0;
    for (guint i = 0; i < report->timelines->len; i++)
        moments += ((const struct timeline *)report->timelines->pdata[i])->moments->len;
    return report->timelines->len < MOST_TIMELINES && moments < MOST_MOMENTS;
}

void report_observe(struct report *report, struct run_setup *setup, struct findings *findings,
                    enum showing showing)
{
    if (!report_wants_events(report))
        return;
    GPtrArray *timelines = report->timelines;
    struct timeline *before = timelines->len ? timelines->pdata[timelines->len - 1] : NULL;
    if (before)
        timeline_close(before);
    bool is_first = showing == SHOWING_REPORTED && !report->shown;
    if (!is_first && !(report->options->html && has_room_for_timeline(report)))
        return;

    struct timeline *timeline = timeline_new(setup);
    g_ptr_array_add(timelines, timeline);
    findings_set_timeline(findings, timelines->len);
    if (is_first)
        report->shown = timeline;
    if (before && showing == SHOWING_CONTRAST) {
        before->contrast = timeline;
        timeline->contrast = before;
    }
}

static void drop_unused_timelines(struct report *report)
{
    guint used = 0;
    for (guint i = 0; i < report->diagnostics->len; i++)
        used = MAX(used, ((const struct diagnostic *)report->diagnostics->pdata[i])->timeline);
    const struct timeline *const *timelines = (void *)report->timelines->pdata;
    while (used > 0 && used < report->timelines->len &&
           timelines[used - 1]->contrast == timelines[used])
        used++;
    g_ptr_array_set_size(report->timelines, (int)used);
}

void report_take_timelines(struct report *whole, struct report *part, bool is_shown)
{
    if (is_shown) {
        drop_unused_timelines(whole);
        whole->shown = part->shown;
    }
    bool takes = is_shown || (part->diagnostics->len > 0 && has_room_for_timeline(whole));
    for (guint i = 0; i < part->diagnostics->len; i++) {
        struct diagnostic *diagnostic = part->diagnostics->pdata[i];
        if (diagnostic->timeline)
            diagnostic->timeline = takes ? diagnostic->timeline + whole->timelines->len : 0;
    }
    while (takes && part->timelines->len > 0) {
        timeline_close(part->timelines->pdata[0]);
        g_ptr_array_add(whole->timelines, g_ptr_array_steal_index(part->timelines, 0));
    }
}
