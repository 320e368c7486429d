#include "checker/runner/dependence.h"

#include "checker/runner/variation.h"
#include "core/system/interruption.h"

enum {
    BUDGET_AT_LEAST_S = 20, /* without --max-time */
    BUDGET_AT_MOST_S = 300,
    BUDGET_IN_RUNS = 30,
    RUNS_AT_LEAST = 4, /* that any answer needs */
    CULPRIT_LIMIT = 8,
};

enum outcome { OUTCOME_FAILS, OUTCOME_PASSES, OUTCOME_UNKNOWN };

struct reruns {
    struct runner *runner;
    const struct run *failed;
    int64_t deadline_us;
    bool is_late;
};

/* The program's own verdict, which no error before it has taken as its symptom. */
static bool is_unexplained(const struct report *report, const struct findings *findings)
{
    if (!findings_have_class(findings, "crash"))
        return false;
    g_autoptr(GPtrArray) diagnostics = report_diagnose(report, findings);
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *each = diagnostics->pdata[i];
        if (g_str_equal(rules[each->rule].class, "crash") && !report_suppresses(report, each))
            return true;
    }
    return false;
}

static enum outcome rerun(struct reruns *reruns, struct variation *variation)
{
    reruns->is_late |= interruption_is_due() || g_get_monotonic_time() >= reruns->deadline_us;
    if (reruns->is_late)
        return OUTCOME_UNKNOWN;
    struct run_options options = {
        .deadline_us = reruns->deadline_us, .logs_briefly = true, .skips_search = true};
    variation_attach(variation, &options, reruns->failed->result.operations);
    struct run *run = runner_run(reruns->runner, &options);
    /* A change of timing may cause a loop, but only a program that looks at a buffer can see it. */
    bool gets_past = run->result.end == WORLD_FINISHED ||
                     (variation->has_outlasted && freedom_is_of_buffers(variation->freedom));
    enum outcome outcome = findings_have_class(run->findings, "crash") ? OUTCOME_FAILS
                           : gets_past                                 ? OUTCOME_PASSES
                                                                       : OUTCOME_UNKNOWN;
    reruns->is_late |= run->result.end == WORLD_GAVE_UP &&
                       (interruption_is_due() || g_get_monotonic_time() >= reruns->deadline_us);
    run_free(run);
    return outcome;
}

/* Varies the culprits, and the first `count` of the suspects. */
static enum outcome rerun_with(struct reruns *reruns, enum freedom freedom,
                               const GPtrArray *culprits, const GPtrArray *suspects, guint count)
{
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < culprits->len + count; i++) {
        const struct varied_call *call =
            i < culprits->len ? culprits->pdata[i] : suspects->pdata[i - culprits->len];
        g_hash_table_add(sites, (void *)call->site);
    }
    g_autoptr(Variation) variation = variation_new(freedom, sites);
    return rerun(reruns, variation);
}

/* The program passes with all the suspects varied, and fails with none. Each round finds the last
 * suspect of the shortest prefix that passes, which cannot be done without. */
static GPtrArray *bisect(struct reruns *reruns, enum freedom freedom, const GPtrArray *suspects)
{
    g_autoptr(GPtrArray) culprits = g_ptr_array_new();
    for (guint enough = suspects->len; culprits->len < CULPRIT_LIMIT && !reruns->is_late;) {
        for (guint too_few = 0; enough - too_few > 1;) {
            guint middle = too_few + (enough - too_few) / 2;
            if (rerun_with(reruns, freedom, culprits, suspects, middle) == OUTCOME_PASSES)
                enough = middle;
            else
                too_few = middle;
        }
        g_ptr_array_insert(culprits, 0, suspects->pdata[--enough]);
        if (enough == 0 || rerun_with(reruns, freedom, culprits, suspects, 0) == OUTCOME_PASSES)
            break;
    }
    return g_steal_pointer(&culprits);
}

/* A program that differs by itself is unlikely to follow this order, even if it has a period. */
static bool repeats(struct reruns *reruns, enum freedom freedom, const GPtrArray *suspects)
{
    static const bool varies[] = {false, true, true, false, false, true};
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    for (size_t i = 0; i < COUNT_OF(varies); i++)
        if (rerun_with(reruns, freedom, none, suspects, varies[i] ? suspects->len : 0) !=
            (varies[i] ? OUTCOME_PASSES : OUTCOME_FAILS))
            return false;
    return true;
}

static void add_finding(struct finding_sink *sink, enum freedom freedom,
                        const struct varied_call *call, const char *others)
{
    const struct {
        struct dependence_rules rule;
        const char *passing, *failing;
    } cases[FREEDOMS] = {
        [FREEDOM_FILL_EARLY] = {RULE_RESULT_USED_EARLY, "at once", "only at the completion"},
        [FREEDOM_FILL_LATE] = {RULE_RESULT_USED_EARLY, "only at the completion", "at once"},
        [FREEDOM_READ_LATE] = {RULE_DATA_WRITTEN_LATE, "at a later call", "at once"},
        [FREEDOM_ARRIVE_AT_ONCE] = {RULE_TRANSFER_ASSUMED_COMPLETE, "at once", "later"},
        [FREEDOM_SEND_WAITS] = {RULE_DEPENDS_ON_BUFFERING, "waits for its receive", "is buffered"},
        [FREEDOM_SEND_IS_BUFFERED] = {RULE_DEPENDS_ON_BUFFERING, "is buffered",
                                      "waits for its receive"},
        [FREEDOM_COLLECTIVE_WAITS] = {RULE_DEPENDS_ON_SYNCHRONISATION, "waits for all ranks",
                                      "lets a rank leave early"},
        [FREEDOM_COLLECTIVE_RETURNS] = {RULE_DEPENDS_ON_SYNCHRONISATION, "lets a rank leave early",
                                        "waits for all ranks"},
    };
    sink->add(sink, FINDING(cases[freedom].rule, (struct location *)call->locations->data,
                            call->locations->len, .passing = cases[freedom].passing,
                            .failing = cases[freedom].failing, .others = others));
}

static void report_culprits(struct report *report, enum freedom freedom, const GPtrArray *culprits)
{
    struct findings *findings = findings_new();
    g_autofree char *others = culprits->len > 1 ? g_strdup(DECIMAL(culprits->len - 1)) : NULL;
    for (guint i = 0; i < culprits->len; i++)
        add_finding(findings_sink(findings), freedom, culprits->pdata[i], others);
    report_add_findings(report, findings);
    findings_free(findings);
}

/* True if that settles it. */
static bool try_freedom(struct reruns *reruns, enum freedom freedom)
{
    g_autoptr(Variation) everywhere = variation_new(freedom, NULL);
    if (rerun(reruns, everywhere) != OUTCOME_PASSES || everywhere->calls->len == 0 ||
        !repeats(reruns, freedom, everywhere->calls))
        return false;
    g_autoptr(GPtrArray) culprits = bisect(reruns, freedom, everywhere->calls);
    if (!reruns->is_late)
        report_culprits(reruns->runner->report, freedom, culprits);
    return true;
}

static int64_t deadline_after(int64_t duration_us)
{
    int64_t budget_us = BUDGET_AT_LEAST_S * G_TIME_SPAN_SECOND + BUDGET_IN_RUNS * duration_us;
    return interruption_deadline_us()
               ? interruption_deadline_us()
               : g_get_monotonic_time() + MIN(budget_us, BUDGET_AT_MOST_S * G_TIME_SPAN_SECOND);
}

void dependence_report(struct runner *runner, const struct run *run, enum rerun_scope scope,
                       int64_t duration_us)
{
    const struct run_result *result = &run->result;
    /* A scenario has expectations of its own, and what reaches outside cannot be undone. */
    if (runner->report->judge || result->reaches_out || result->unordered ||
        result->operations == 0 || result->end > WORLD_DEADLOCKED ||
        !is_unexplained(runner->report, run->findings))
        return;

    struct reruns reruns = {runner, run, deadline_after(duration_us)};
    reruns.is_late = g_get_monotonic_time() + RUNS_AT_LEAST * duration_us > reruns.deadline_us;
    g_autoptr(Variation) survey = variation_new(FREEDOM_NONE, NULL);
    bool goes_on = rerun(&reruns, survey) == OUTCOME_FAILS;
    for (enum freedom freedom = 0; goes_on && freedom < FREEDOMS; freedom++)
        if (survey->is_open[freedom] && (scope == RERUN_FOR_ALL || freedom_is_of_buffers(freedom)))
            goes_on = !try_freedom(&reruns, freedom);
    if (reruns.is_late && !interruption_signal())
        report_remark(runner->report,
                      "there was no time for the reruns that tell whether it would "
                      "pass on another MPI; --max-time sets how long they may take");
}
