#include "checker/runner/runner.h"

#include "checker/deadlock/early_locks.h"
#include "checker/deadlock/search.h"
#include "checker/deadlock/unseen_waits.h"
#include "checker/report/text.h"
#include "checker/runner/confirm.h"
#include "checker/runner/dependence.h"
#include "checker/schedule/random_chooser.h"
#include "core/system/interruption.h"

enum { BRIEF_LOG_LIMIT = 1 << 14 };

static void print_silences(const struct findings *findings)
{
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
    struct page page = page_new(stderr);
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        if (diagnostic->rule != RULE_ID_RANK_OUTSIDE_MPI)
            continue;
        text_diagnostic(&page, diagnostic);
        page_end_line(&page);
    }
    fflush(stdout);
    page_flush(&page, stderr);
}

static void print_notice(struct finding_sink *sink, const struct finding *finding)
{
    struct findings *findings = findings_new();
    findings_sink(findings)->add(findings_sink(findings), finding);
    print_silences(findings);
    findings_free(findings);
}

static struct run_setup set_up(struct runner *runner, struct run *run,
                               const struct run_options *options)
{
    static struct finding_sink notices = {print_notice};
    bool is_reported = options->mode == RUN_REPORTED;
    struct run_setup setup = {.world = {.findings = findings_sink(run->findings),
                                        .data_timing = options->data_timing,
                                        .outlasts_faults = options->outlasts_faults},
                              .output = is_reported && !options->drops_output ? runner->output
                                                                              : options->output,
                              .wrapper = options->wrapper,
                              .wrapped_rank = options->wrapped_rank,
                              .reuses = options->mode == RUN_CACHED,
                              .resumes = options->resumes,
                              .files = is_reported ? runner->files : FILES_PRIVATE,
                              .may_be_void = options->may_be_void,
                              .deadline_us = options->deadline_us,
                              .notices = &notices};
    runner->set_up(runner, &setup);
    setup.world.settings.hashes_states = options->hashes_states;
    transcript_init(&run->transcript, setup.output, options->keeps);
    run->transcript.timed = runner->timed_lines;
    if (!options->logs_briefly) {
        setup.output = &run->transcript.sink;
        world_setup_add_observer(&setup.world, &run->transcript.observer);
    }
    return setup;
}

static void steer(struct run *run, struct world_setup *setup, const struct run_options *options)
{
    if (options->answers) {
        schedule_chooser_init(&run->schedule_chooser, options->answers);
        run->schedule_chooser.skips_polls = options->skips_polls;
        world_setup_add_chooser(setup, &run->schedule_chooser.chooser);
    }
    if (options->chooser)
        world_setup_add_chooser(setup, options->chooser);
    if (options->supervisor)
        world_setup_add_chooser(setup, options->supervisor);
    for (size_t i = 0; i < COUNT_OF(options->observers) && options->observers[i]; i++)
        world_setup_add_observer(setup, options->observers[i]);
    logger_init(&run->logger, options->logs_briefly ? BRIEF_LOG_LIMIT : G_MAXUINT);
    world_setup_add_observer(setup, &run->logger.observer);
}

static void execute(struct runner *runner, struct run *run, struct run_setup *setup,
                    const struct run_options *options)
{
    struct report *report = runner->report;
    enum run_mode mode = options->mode;
    int64_t start_us = g_get_monotonic_time();
    static const enum showing showings[] = {[RUN_DRAWN] = SHOWING_FINDINGS,
                                            [RUN_COMPARED] = SHOWING_CONTRAST,
                                            [RUN_REPORTED] = SHOWING_REPORTED};
    if (mode >= RUN_DRAWN)
        report_observe(report, setup, run->findings, showings[mode]);
    run->result = runner->execute(runner, setup);
    if (run->result.lacks_files) {
        findings_free(run->findings);
        run->findings = findings_new();
    }
    if (run->transcript.has_address && runtime_addresses_vary())
        finding_gap(findings_sink(run->findings), NULL,
                    "it prints addresses, and this system does not let their randomisation be "
                    "turned off");
    if (mode == RUN_REPORTED) {
        report->runs++;
        if (options->reruns != RERUN_NEVER)
            dependence_report(runner, run, options->reruns, g_get_monotonic_time() - start_us);
        report_add_findings(report, run->findings);
        report_end_run(report, &run->result);
    } else if (run->result.lacks_files && runner->files == FILES_REAL) {
        report_gap(report, "%s", run->result.reason); /* only a suspicion is left unconfirmed */
    } else if (run->result.lacks_files && !report->failure) {
        report_fail(report, "%s", run->result.reason);
    }
    /* The report repeats a worker's run to get its findings, but not one that was cut short. */
    if (runner->is_detached && run->result.end == WORLD_GAVE_UP)
        print_silences(run->findings);
}

struct run *runner_run(struct runner *runner, const struct run_options *options)
{
    struct run *run = g_new0(struct run, 1);
    run->findings = findings_new();
    if (runner->report && runner->report->options->allows_returned_errors)
        findings_allow_returned_errors(run->findings);
    struct run_setup setup = set_up(runner, run, options);
    struct random_chooser random = random_chooser_make(runner->seed);
    if (runner->seeded)
        world_setup_add_chooser(&setup.world, &random.chooser);
    steer(run, &setup.world, options);
    struct search *search = search_new(&run->logger, options->guesses_loops);
    struct early_locks early;
    early_locks_init(&early);
    if (options->locking == LOCKING_EARLY)
        world_setup_add_chooser(&setup.world, &early.chooser);
    struct unseen_waits unseen;
    unseen_waits_init(&unseen);
    if (!options->skips_search && !options->skips_unseen_waits)
        world_setup_add_observer(&setup.world, &unseen.observer);
    if (!options->skips_search) {
        world_setup_add_observer(&setup.world, search_observer(search));
        world_setup_add_observer(&setup.world, &early.observer);
    }

    execute(runner, run, &setup, options);
    run->early_locks_matter = early.matter;
    early_locks_clear(&early);
    run->unseen_waits = unseen.chooser;
    unseen_waits_clear(&unseen);
    if (!run->result.lacks_files && !run->result.is_void)
        run->hidden = confirm_candidates(run, runner, options, search_candidates(search));
    search_free(search);
    struct finding_sink *sink = findings_sink(run->findings);
    if (run->has_doubts)
        finding_gap(sink, NULL, "a suspected deadlock was neither confirmed nor ruled out");
    if (run->hidden) {
        run->deadlock = run->hidden->answers;
        sink->add(sink, &run->hidden->finding);
    }
    return run;
}

void run_free(struct run *run)
{
    if (!run)
        return;
    findings_free(run->findings);
    if (run->schedule_chooser.answers)
        schedule_chooser_clear(&run->schedule_chooser);
    logger_clear(&run->logger);
    transcript_clear(&run->transcript);
    g_clear_pointer(&run->hidden, candidate_free);
    g_free(run->result.reason);
    g_free(run);
}

void runner_compare(struct runner *runner, const GArray *answers)
{
    struct run_options options = {RUN_COMPARED, answers, .skips_search = true};
    if (runner->report->options->html && !interruption_is_due())
        run_free(runner_run(runner, &options));
}

struct run *runner_run_once(struct runner *runner, struct run_options options, bool saves)
{
    struct report *report = runner->report;
    options.mode = RUN_REPORTED;
    options.guesses_loops = true;
    if (runner->files == FILES_KEPT)
        runner->files = FILES_REAL;
    struct run *run = runner_run(runner, &options);
    if (run->deadlock) {
        report_add_findings(report, run->findings);
        runner_compare(runner, run->deadlock);
    } else if (run->has_doubts) {
        report_cut_short(report, RUN_HAS_DOUBTS);
    }

    /* A run that was interrupted has no end to repeat. */
    const struct transcript *end = run->result.end != WORLD_GAVE_UP ? &run->transcript : NULL;
    if (saves)
        g_free(runner->save(runner, run->logger.answers, end, "", NULL));
    for (guint i = 0; i < report->diagnostics->len; i++) {
        struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        if (run_hid(diagnostic->rule))
            diagnostic->schedule =
                runner->save(runner, run->deadlock, NULL,
                             saves || options.answers ? "-deadlock" : "", diagnostic->identity);
    }
    return run;
}

bool run_hid(enum rule_id rule)
{
    return rule == RULE_ID_DEADLOCK_WITHOUT_BUFFERING ||
           rule == RULE_ID_DEADLOCK_IF_COLLECTIVE_SYNCHRONISES ||
           rule == RULE_ID_DEADLOCK_IF_CALL_WAITS;
}
