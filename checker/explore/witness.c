#include "checker/explore/witness.h"

#include "checker/explore/shrink.h"
#include "checker/explore/steps.h"
#include "core/system/interruption.h"

enum { NEIGHBOURS_TRIED = 16 };

struct wanted_finding {
    struct symptom symptom;
    const char *identity;
};

static bool shows_fault(struct symptom *symptom, const struct run *run)
{
    const struct wanted_finding *fault = CONTAINER_OF(symptom, struct wanted_finding, symptom);
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(run->findings);
    for (guint i = 0; i < diagnostics->len; i++)
        if (g_str_equal(((struct diagnostic *)diagnostics->pdata[i])->identity, fault->identity))
            return true;
    return false;
}

/* For a fault of the default run: the answers of a run close to it that passes, or NULL. */
static GArray *find_passing(struct walk *walk, struct wanted_finding *fault)
{
    struct walk aside = walk_branch(walk);
    GArray *passing = NULL;
    uint64_t tries = MIN(visit_children(walk_here(&aside)), NEIGHBOURS_TRIED);
    for (uint64_t child = 0; !passing && child <= tries && !interruption_is_due(); child++) {
        walk_return(&aside, 0);
        const struct visit *visit =
            child == 0 ? walk_here(&aside) : walk_descend(&aside, child - 1);
        if (visit->kind == VISIT_MADE && visit->run->result.end == WORLD_FINISHED &&
            !findings_reach(visit->run->findings, SEVERITY_ERROR) &&
            !shows_fault(&fault->symptom, visit->run))
            passing = g_array_ref(visit->run->logger.answers);
    }
    walk_clear(&aside);
    return passing;
}

static char *save(struct witnesses *witnesses, const GArray *answers,
                  const struct transcript *transcript, bool fails, const char *finding)
{
    struct runner *runner = witnesses->walk->runner;
    int number = fails ? ++witnesses->failures_saved : ++witnesses->warnings_saved;
    g_autofree char *suffix = g_strconcat(fails ? "" : "-warning", number > 1 ? "-" : "",
                                          number > 1 ? DECIMAL(number) : "", NULL);
    return runner->save(runner, answers, transcript, suffix, finding);
}

/* Gives the diagnostics from `first` on, which are those of `run`, their schedules. `fewest` are
 * other answers that show them, or NULL. */
static void save_schedules(struct witnesses *witnesses, guint first, const struct run *run,
                           const GArray *fewest)
{
    const struct report *report = witnesses->report;
    const GArray *answers = fewest ? fewest : run->logger.answers;
    const char *paths[2] = {0};
    /* The gravest gets the plainest name. */
    for (int severity = SEVERITY_ERROR; severity <= SEVERITY_WARNING; severity++) {
        for (guint i = first; i < report->diagnostics->len; i++) {
            struct diagnostic *diagnostic = report->diagnostics->pdata[i];
            bool hid = run_hid(diagnostic->rule);
            if ((int)rules[diagnostic->rule].severity != severity)
                continue;
            diagnostic->schedule =
                paths[hid] ? g_strdup(paths[hid])
                           : save(witnesses, hid ? run->deadlock : answers,
                                  hid || fewest ? NULL : &run->transcript,
                                  report_fails_on(report, severity), diagnostic->identity);
            paths[hid] = diagnostic->schedule;
        }
    }
}

static void present(struct witnesses *witnesses, const GArray *answers,
                    struct wanted_finding *fault, bool fails)
{
    struct report *report = witnesses->report;
    bool shown = fails && !witnesses->has_shown;
    witnesses->has_shown |= shown;
    guint first = report->diagnostics->len;
    struct event_log *event_log = log_new(witnesses->walk->options.has_choices ? SIZE_MAX : 0);
    struct run *run = runner_run(
        witnesses->walk->runner,
        &(struct run_options){.mode = shown ? RUN_REPORTED : RUN_DRAWN,
                              .answers = answers,
                              .observers = {&event_log->observer},
                              .reruns = answers->len == 0 ? RERUN_FOR_BUFFERS : RERUN_NEVER});
    report_add_findings(report, run->findings);

    g_autoptr(GArray) passing =
        fails && answers->len == 0 ? find_passing(witnesses->walk, fault) : NULL;
    for (guint i = first; i < report->diagnostics->len; i++) {
        struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        if (!g_str_equal(diagnostic->identity, fault->identity) &&
            !report_fails_on(report, rules[diagnostic->rule].severity))
            continue;
        if (passing)
            steps_tell_contrast(diagnostic, event_log, passing);
        else
            steps_tell_deviations(diagnostic, event_log);
    }
    save_schedules(witnesses, first, run, NULL);
    if (run->deadlock)
        runner_compare(witnesses->walk->runner, run->deadlock);
    else if (fails && (passing || answers->len > 0))
        runner_compare(witnesses->walk->runner, passing);
    run_free(run);
    log_free(event_log);
}

/* Of a finding that its own schedule does not bring back, only the run itself can tell. */
static void present_unrepeated(struct witnesses *witnesses, struct diagnostic *diagnostic,
                               const struct run *run, const GArray *fewest)
{
    guint first = witnesses->report->diagnostics->len;
    if (interruption_is_due())
        report_cut_short(witnesses->report, "%s", interruption_reason());
    else
        g_ptr_array_add(diagnostic->notes,
                        g_strdup("its schedule did not show it again: " RUN_DIFFERS_BY_ITSELF));
    report_add(witnesses->report, diagnostic);
    save_schedules(witnesses, first, run, interruption_is_due() ? fewest : NULL);
}

static bool is_new(const struct report *report, const struct diagnostic *diagnostic)
{
    return !g_hash_table_contains(report->identities, diagnostic->identity);
}

/* Returns the fewest answers that were seen to bring it about, or NULL. */
static GArray *pursue(struct witnesses *witnesses, const struct diagnostic *diagnostic,
                      const struct logger *logger)
{
    struct wanted_finding fault = {{shows_fault, !run_hid(diagnostic->rule)}, diagnostic->identity};
    const GArray *answers = logger->answers;
    bool fails = report_fails_on(witnesses->report, rules[diagnostic->rule].severity);
    /* A hidden deadlock brings its own schedule, and a warning must not hold up the search, so for
     * those the defaults need not be seen to repeat. */
    bool is_default = (run_hid(diagnostic->rule) || !fails) && !logger->has_deviations;
    GArray *fewest = answers->len == 0 || is_default
                         ? answers_new()
                         : shrink_answers(witnesses->walk->runner, answers, &fault.symptom);
    /* With no time to cut the schedule down, there may yet be enough to show it. */
    const GArray *best = fewest || !interruption_is_due() ? fewest : answers;
    if (best && !interruption_signal())
        present(witnesses, best, &fault, fails);
    return fewest;
}

void witnesses_examine(struct witnesses *witnesses, const struct run *run)
{
    struct report *report = witnesses->report;
    g_autoptr(GPtrArray) diagnostics = report_diagnose(report, run->findings);
    findings_list_gaps(run->findings, report->gaps);
    diagnostics_sort(diagnostics);
    for (guint i = 0; i < diagnostics->len; i++) {
        struct diagnostic *diagnostic = g_steal_pointer(&diagnostics->pdata[i]);
        bool failed_before = report_has_failed(report);
        if (!is_new(report, diagnostic) || report_suppresses(report, diagnostic) ||
            rules[diagnostic->rule].severity == SEVERITY_NOTE) {
            report_add(report, diagnostic);
            continue;
        }
        g_autoptr(GArray) fewest = pursue(witnesses, diagnostic, &run->logger);
        /* What other ranks met after one had died lies past the end of an ordinary run. */
        if (!is_new(report, diagnostic) || (run->result.end == WORLD_STOPPED && failed_before))
            diagnostic_free(diagnostic);
        else
            present_unrepeated(witnesses, diagnostic, run, fewest);
    }
}
