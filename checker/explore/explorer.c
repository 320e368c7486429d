#include "checker/explore/explorer.h"

#include "checker/explore/budget.h"
#include "checker/explore/clocks.h"
#include "checker/explore/outcomes.h"
#include "checker/explore/progress.h"
#include "checker/explore/sampling/sampler.h"
#include "checker/explore/summary.h"
#include "checker/explore/tasks.h"
#include "checker/explore/tree/patience.h"
#include "checker/explore/tree/work_queue.h"
#include "checker/explore/witness.h"
#include "core/system/interruption.h"

#include <inttypes.h>

enum { CONFIRMATIONS_TRIED = 8, SAMPLES_OF_LATE_TURNS = 24 };

struct explorer {
    const struct explorer_options *options;
    struct report *report;
    struct walk walk;
    struct task_options task_options;
    struct work_queue *work_queue;
    struct witnesses witnesses;
    struct outcomes outcomes;
    struct progress progress;
    struct survey survey;
    struct sampler *sampler; /* NULL if the default run has no choice */
    int unconfirmed;         /* samples whose error a plain run did not have */
    struct budget budget;
    struct slice *slice;              /* of the tree, with the runs that are not counted yet */
    uint64_t runs, samples, max_runs; /* the last bounds the sum of the others */
    bool is_unordered, has_racing_threads;
    bool has_late_turns; /* threads race past the turns that the tree gives them */
    bool is_unsteady;    /* its timing, and so its defaults, vary: no run may be made twice */
    bool output_varies;  /* by itself */
    unsigned omissions;
    GArray *bounds;
    struct loops *loops;
    bool stopped, is_complete;
};

static bool must_stop(const struct explorer *explorer)
{
    return explorer->stopped || explorer->report->failure || interruption_signal() ||
           (report_has_failed(explorer->report) && !explorer->options->keeps_going);
}

static void note_straying(struct explorer *explorer)
{
    if (runtime_addresses_vary())
        report_gap(explorer->report, "its runs differ, and this system does not let address "
                                     "randomisation be turned off");
    /* A run that the deadline has cut short does not lead to those that were planned below it. */
    if (interruption_is_due())
        report_cut_short(explorer->report, "%s", interruption_reason());
    else if (explorer->is_unordered)
        report_cut_short(explorer->report, "some schedules could not be followed, since the order "
                                           "of the program's threads is not controlled");
    else if (explorer->has_racing_threads)
        report_cut_short(explorer->report, "some schedules could not be followed, since threads "
                                           "also race where mpisim makes no choice");
    else
        report_fail(explorer->report, "the program cannot be explored, since the same schedule led "
                                      "to different MPI calls\n" RUN_DIFFERS_BY_ITSELF);
}

static void note_output(struct explorer *explorer, const struct visit *visit)
{
    void *signature = GSIZE_TO_POINTER(visit_output_signature(visit));
    if (!explorer->task_options.compares_output ||
        !g_hash_table_add(explorer->task_options.known, signature))
        return;
    outcomes_add(&explorer->outcomes, visit->run);
    explorer->task_options.compares_output = explorer->outcomes.count < OUTCOMES_COUNTED;
}

static void examine(struct explorer *explorer, const struct visit *visit)
{
    const struct run *run = visit->run;
    /* Of a run that was interrupted, this tells where it was. */
    if (interruption_signal() && run && run->result.end == WORLD_GAVE_UP && !run->result.is_void)
        report_add_findings(explorer->report, run->findings);
    if (interruption_signal() || visit->kind == VISIT_VOID)
        return;
    progress_hide(&explorer->progress);
    explorer->omissions |= visit->omissions;
    for (guint i = 0; visit->bounds && i < visit->bounds->len; i++)
        bounds_add(&explorer->bounds, g_array_index(visit->bounds, struct bound, i));
    if (run && run->has_doubts && !must_stop(explorer))
        report_cut_short(explorer->report, RUN_HAS_DOUBTS);
    if (run && (run->result.reaches_out || run->result.unordered) && explorer->work_queue)
        work_queue_dismiss_workers(explorer->work_queue);
    if (run && run->result.reaches_out && explorer->sampler)
        sampler_dismiss_workers(explorer->sampler);
    explorer->is_unordered |= run && run->result.unordered;
    if (g_hash_table_add(explorer->task_options.known,
                         GSIZE_TO_POINTER(visit_fault_signature(visit))) &&
        run)
        witnesses_examine(&explorer->witnesses, run);

    if (visit->kind == VISIT_STRAYED && !report_has_failed(explorer->report))
        note_straying(explorer);
    else if (visit->kind == VISIT_STRAYED || report_has_failed(explorer->report))
        explorer->task_options.compares_output = false;
    if (visit->kind == VISIT_STRAYED)
        return;
    if (run->result.end == WORLD_FAILED)
        report_fail(explorer->report, "%s", run->result.reason);
    else if (run->result.end == WORLD_GAVE_UP)
        report_cut_short(explorer->report, "%s", run->result.reason);
    else if (run->result.end != WORLD_FINISHED && !report_has_failed(explorer->report))
        report_cut_short(explorer->report, "a run ended early, at a fault that is suppressed");
    else if (run->result.end == WORLD_FINISHED)
        note_output(explorer, visit);
}

static bool is_repeat(const struct run *first, const struct run *run)
{
    return first->transcript.calls == run->transcript.calls &&
           first->transcript.tally == run->transcript.tally;
}

static void compare_repeat(struct explorer *explorer, const struct run *first,
                           const struct run *repeat)
{
    if (interruption_signal() || repeat->result.end == WORLD_GAVE_UP || is_repeat(first, repeat))
        return;
    if (first->transcript.calls != repeat->transcript.calls) {
        note_straying(explorer);
        return;
    }
    explorer->task_options.compares_output = false;
    explorer->output_varies = true;
    report_remark(explorer->report, "outcomes were not compared, since the same schedule led to "
                                    "different output\n" RUN_DIFFERS_BY_ITSELF);
}

/* Compares two default runs. They may differ only because a default depends on timing. */
static void check_repeats(struct explorer *explorer, const struct run *first,
                          const struct run *second)
{
    if (explorer->is_unordered || interruption_signal() || second->result.end == WORLD_GAVE_UP ||
        first->result.end != WORLD_FINISHED || is_repeat(first, second))
        return;
    if (first->logger.answers->len == 0) {
        compare_repeat(explorer, first, second);
        return;
    }
    struct run *pinned = runner_run(explorer->walk.runner,
                                    &(struct run_options){.answers = first->logger.answers,
                                                          .deadline_us = interruption_deadline_us(),
                                                          .skips_search = true});
    explorer->is_unsteady |= is_repeat(first, pinned);
    compare_repeat(explorer, first, pinned);
    run_free(pinned);
}

static void plan_tasks(struct explorer *explorer)
{
    const struct explorer_options *options = explorer->options;
    walk_return(&explorer->walk, 0);
    struct visit *root = walk_here(&explorer->walk);
    /* Runs that use a port get in each other's way, and workers have to repeat some runs. */
    bool alone =
        root->run->result.reaches_out || root->run->result.unordered || explorer->is_unsteady;
    explorer->work_queue =
        work_queue_new(&explorer->walk, &explorer->task_options, alone ? 1 : options->jobs);
    explorer->runs = options->shard == 1;

    uint64_t children = visit_children(root);
    double estimate = visit_estimate(root, 0, children);
    g_autoptr(GArray) path = walk_path(&explorer->walk, 0);
    if (children > 0) {
        work_queue_add(explorer->work_queue,
                       task_new(TASK_CHILDREN, g_array_ref(path), 0, children, 0));
        work_queue_add(explorer->work_queue, task_new(TASK_DESCENDANTS, g_array_ref(path), 0,
                                                      children, estimate / options->shards));
    }
}

/* Makes the root's run again, for a tree with these further modes. */
static void replant(struct explorer *explorer, unsigned modes)
{
    struct walk_options options = explorer->walk.options;
    options.refusals = explorer->options->polls;
    options.is_first = false;
    options.modes |= modes;
    options.generation++;
    struct runner *runner = explorer->walk.runner;
    g_clear_pointer(&explorer->work_queue, work_queue_free);
    g_clear_pointer(&explorer->bounds, g_array_unref);
    walk_clear(&explorer->walk);
    walk_init(&explorer->walk, runner, options);
}

static bool hear_trial(void *explorer, const struct visit *visit)
{
    examine(explorer, visit);
    return !must_stop(explorer) && !interruption_is_due();
}

/* Starts the tree again for as long as the walk's present run asks for that. */
static void adapt(struct explorer *explorer)
{
    struct walk *walk = &explorer->walk;
    while (!must_stop(explorer) && !interruption_is_due()) {
        /* Runs that do not repeat cannot stand for each other. */
        unsigned wishes = walk_here(walk)->wishes |
                          (explorer->is_unsteady && reduction_hashes(walk) ? TREE_NEVER_HASHES : 0);
        /* All shards must have the same tree, and only the root is a run of each. */
        bool tries_loops = explorer->options->polls == EXPLORER_POLLS &&
                           (explorer->options->shards == 1 || walk->visits->len == 1);
        if (wishes == 0 && !(tries_loops && patience_try(walk, hear_trial, explorer)))
            break;
        if (must_stop(explorer))
            return;
        replant(explorer, wishes);
        examine(explorer, walk_here(walk));
    }
    if (!explorer->work_queue && !must_stop(explorer))
        plan_tasks(explorer);
}

/* A path has not led to the same run again, so the runs so far may not add up to a whole. */
static void start_over(struct explorer *explorer)
{
    if (explorer->is_unsteady || interruption_is_due()) {
        note_straying(explorer);
        explorer->stopped = true;
        return;
    }
    explorer->is_unsteady = true;
    g_clear_pointer(&explorer->work_queue, work_queue_free);
    walk_return(&explorer->walk, 0);
    adapt(explorer);
}

/* The tree's root is the default run, unless that polls. */
static void open_tree(struct explorer *explorer, const struct visit *first)
{
    if (explorer->sampler) {
        replant(explorer, first->wishes);
        const struct visit *root = walk_here(&explorer->walk);
        if (!(first->omissions & OMITTED_POLLS)) {
            explorer->is_unsteady =
                first->run->result.virtual_time != root->run->result.virtual_time;
            check_repeats(explorer, first->run, root->run);
        }
        examine(explorer, root);
        adapt(explorer);
    } else if (!must_stop(explorer)) {
        plan_tasks(explorer);
    }
}

static uint64_t runs_allowed(const struct explorer *explorer)
{
    return explorer->max_runs - MIN(explorer->runs + explorer->samples, explorer->max_runs);
}

static void stop_at_max_runs(struct explorer *explorer)
{
    explorer->stopped = true;
    report_cut_short(explorer->report, "stopped after %" PRIu64 " run%s; --max-runs sets that",
                     explorer->max_runs, explorer->max_runs == 1 ? "" : "s");
}

/* Slices end where time has it, so a turn may take only a part of one. */
static void take_slice(struct explorer *explorer)
{
    struct slice *slice = explorer->slice;
    uint64_t runs = MIN(slice->runs, MIN(runs_allowed(explorer), explorer->budget.runs_left));
    explorer->runs += runs;
    explorer->budget.runs_left -= runs;
    slice_take_runs(slice, runs, explorer->task_options.coverage);
    if (slice->runs > 0) {
        if (runs_allowed(explorer) == 0)
            stop_at_max_runs(explorer);
        return;
    }
    const struct visit *notable =
        slice->notable ? walk_seek(&explorer->walk, slice->notable) : NULL;
    if (notable) {
        examine(explorer, notable);
        adapt(explorer);
    } else if ((slice->notable || slice->is_lost) && !interruption_signal()) {
        start_over(explorer);
    }
    g_clear_pointer(&explorer->slice, slice_free);
}

static void work_on_tree(struct explorer *explorer, const struct visit *first)
{
    if (!explorer->work_queue)
        open_tree(explorer, first);
    else if (explorer->slice || (explorer->slice = work_queue_work(explorer->work_queue)))
        take_slice(explorer);
}

/* A sample also meddles with time, which a schedule does not. So only a plain run of its answers
 * counts. */
static void confirm_sample(struct explorer *explorer, const struct sample *sample)
{
    progress_hide(&explorer->progress);
    const struct run_options options = {.answers = sample->answers,
                                        .may_be_void = true,
                                        .resumes = true,
                                        .locking = LOCKING_AS_TOLD};
    struct run *run = NULL;
    do {
        run_free(run);
        run = runner_run(explorer->walk.runner, &options);
    } while (run->result.is_void);
    if (run->result.end != WORLD_UNSATISFIED)
        examine(explorer, &(struct visit){.kind = VISIT_MADE, .run = run});
    bool is_confirmed = !sample->fails || findings_reach(run->findings, SEVERITY_ERROR);
    if (is_confirmed || interruption_is_due() || ++explorer->unconfirmed >= CONFIRMATIONS_TRIED)
        sampler_settle(explorer->sampler, sample);
    run_free(run);
}

static void work_on_samples(struct explorer *explorer)
{
    uint64_t wanted = MIN(runs_allowed(explorer), explorer->budget.runs_left);
    if (wanted == 0) {
        stop_at_max_runs(explorer);
        return;
    }
    struct sample *sample = sampler_work(explorer->sampler, wanted);
    if (!sample)
        return;
    explorer->samples++;
    explorer->budget.runs_left--;
    if (sample->reaches_out)
        sampler_dismiss_workers(explorer->sampler);
    if (sample->answers && !interruption_signal())
        confirm_sample(explorer, sample);
    sample_free(sample);
}

static bool is_tree_done(const struct explorer *explorer)
{
    return explorer->work_queue && work_queue_is_done(explorer->work_queue) && !explorer->slice;
}

static void show_progress(struct explorer *explorer)
{
    double left = explorer->work_queue ? work_queue_estimate(explorer->work_queue)
                                       : explorer->budget.estimate;
    struct coverage_totals totals = coverage_totals(explorer->task_options.coverage);
    progress_show(&explorer->progress, explorer->runs + explorer->samples,
                  MIN(left, (double)runs_allowed(explorer)), &totals);
}

static void sample_late_turns(struct explorer *explorer)
{
    explorer->budget = budget_of_samples();
    while (explorer->samples < SAMPLES_OF_LATE_TURNS && runs_allowed(explorer) > 0 &&
           !must_stop(explorer) && !interruption_is_due()) {
        work_on_samples(explorer);
        explorer->stopped = must_stop(explorer); /* the tree is then not all that was tried */
    }
}

static void search(struct explorer *explorer, const struct visit *first)
{
    if (!explorer->sampler)
        open_tree(explorer, first);
    while (!is_tree_done(explorer) && !must_stop(explorer) && !interruption_is_due()) {
        budget_update(&explorer->budget, seen_repeats_within(explorer->walk.seen, explorer->runs));
        if (explorer->budget.is_sampling)
            work_on_samples(explorer);
        else
            work_on_tree(explorer, first);
        if (progress_is_due(&explorer->progress))
            show_progress(explorer);
    }
    if (explorer->has_late_turns && explorer->sampler)
        sample_late_turns(explorer);
    /* Even the last run may have been cut off, or the list of its alternatives. */
    if (interruption_is_due())
        report_cut_short(explorer->report, "%s", interruption_reason());
    explorer->is_complete = is_tree_done(explorer) && !explorer->stopped && !interruption_is_due();
    g_clear_pointer(&explorer->slice, slice_free);
    g_clear_pointer(&explorer->work_queue, work_queue_free);
    if (explorer->sampler)
        sampler_dismiss_workers(explorer->sampler);
    progress_hide(&explorer->progress);
}

static void plan_samples(struct explorer *explorer, struct visit *first, int64_t first_us)
{
    const struct explorer_options *options = explorer->options;
    explorer->sampler = sampler_new(
        (struct sample_options){explorer->walk.runner, .seed = options->seed,
                                .shard = (uint64_t)options->shard - 1,
                                .shards = (uint64_t)options->shards},
        (struct default_run){first->run, first->event_log, first->alternatives, &explorer->survey},
        first->run->result.reaches_out ? 1 : options->jobs);

    explorer->task_options.coverage = sampler_coverage(explorer->sampler);

    /* What the failure of a poll leads to is not known yet. */
    double choices = (double)coverage_totals(explorer->task_options.coverage).alternatives;
    double estimate = visit_estimate(first, 0, visit_children(first));
    if (first->omissions & OMITTED_POLLS)
        estimate = MAX(estimate, choices * choices * choices);
    if (options->samples && options->max_runs == 0 && interruption_deadline_us() == 0)
        explorer->max_runs = EXPLORER_SAMPLES;
    uint64_t children = visit_children(first) / (uint64_t)options->shards;
    int ranks = (int)first->event_log->threads->len;
    bool is_endless = first->omissions & OMITTED_TOO_MANY && children > EXPLORER_SAMPLES;
    if (options->start && !options->samples) /* its neighbours are worth a close look */
        explorer->budget = budget_start(0, options->max_runs, ranks);
    else if (is_endless ||
             budget_is_beyond(estimate, children, first_us / options->jobs, options->max_runs) ||
             (options->samples && estimate > (double)MIN(explorer->max_runs, EXPLORER_SAMPLES)))
        explorer->budget = budget_of_samples();
    else
        explorer->budget = budget_start(estimate, options->max_runs, ranks);
    explorer->budget.estimate = estimate;
}

/* The default run comes first, so that exploring finds whatever `mpisim run` does. Returns a walk
 * that has it. */
static struct walk begin(struct explorer *explorer, struct runner *runner)
{
    const struct explorer_options *options = explorer->options;
    struct walk_options walk_options = {.shuffles = options->seeded,
                                        .seed = options->seed,
                                        .start = options->start,
                                        .is_first = true,
                                        .modes = options->shards > 1 ? TREE_NEVER_HASHES : 0,
                                        .observer = &explorer->survey.observer,
                                        .loops = explorer->loops};
    survey_init(&explorer->survey);
    int64_t start_us = g_get_monotonic_time();
    walk_init(&explorer->walk, runner, walk_options);
    int64_t first_us = g_get_monotonic_time() - start_us;
    explorer->walk.options.observer = NULL;
    struct walk plain = walk_branch(&explorer->walk);
    struct visit *first = walk_here(&plain);
    explorer->runs = options->shard == 1;
    explorer->is_unordered = first->run->result.unordered;
    explorer->has_racing_threads = first->run->result.has_racing_threads;
    explorer->has_late_turns =
        first->event_log && first->event_log->lacks_turns && first->event_log->untried->len > 0;
    /* The report's own run will say what is wrong. */
    explorer->stopped = !first->run->result.used_mpi || first->kind == VISIT_VOID;
    struct run *skewed = explorer->stopped ? NULL : clocks_vary(runner, first->run, options->start);
    if (skewed)
        witnesses_examine(&explorer->witnesses, skewed);
    run_free(skewed);
    if (!explorer->stopped)
        tasks_vary(runner, first, first_us, options->start, &explorer->witnesses);
    examine(explorer, first);

    if (!must_stop(explorer) && !interruption_is_due() &&
        (visit_children(first) > 0 || first->omissions & OMITTED_POLLS ||
         explorer->has_late_turns)) {
        plan_samples(explorer, first, first_us);
        visit_keep_only_run(first);
    }
    survey_clear(&explorer->survey);
    return plain;
}

/* Whether all that a shown run would leave behind is known. One that polls was never compared. */
static bool may_stand_for_shown(const struct explorer *explorer, const struct visit *first)
{
    const struct run *run = first->run;
    const struct output_sink *output = explorer->walk.runner->output;
    return output && output->may_join_streams && run->transcript.whole &&
           run->result.end == WORLD_FINISHED && run->result.used_mpi && !run->result.has_effects &&
           !run->result.unordered && !(first->omissions & OMITTED_POLLS) &&
           !report_wants_events(explorer->report);
}

static void show_default_run(struct explorer *explorer, const struct visit *first)
{
    struct runner *runner = explorer->walk.runner;
    struct run *again = NULL;
    if (may_stand_for_shown(explorer, first)) {
        const struct transcript *transcript = &first->run->transcript;
        runner->output->write(runner->output, NULL, transcript->whole_stream,
                              transcript->whole->str, transcript->whole->len);
        explorer->report->virtual_time = first->run->result.virtual_time;
    } else {
        again = runner_run(runner, &(struct run_options){.mode = RUN_REPORTED,
                                                         .answers = explorer->options->start,
                                                         .skips_search = true});
        check_repeats(explorer, first->run, again);
    }
    const struct run *shown = again ? again : first->run;
    if (explorer->options->saves)
        g_free(runner->save(runner, shown->logger.answers, &shown->transcript, "", NULL));
    run_free(again);
}

static void report_bounds(const struct explorer *explorer)
{
    struct findings *gaps = findings_new();
    bounds_report(explorer->bounds, explorer->loops, explorer->options->polls, findings_sink(gaps));
    report_add_findings(explorer->report, gaps);
    findings_free(gaps);
}

static void conclude(struct explorer *explorer, const struct visit *first)
{
    struct report *report = explorer->report;
    int signal = interruption_signal();
    if (!explorer->witnesses.has_shown && !signal && !report->failure &&
        (first->run->result.end != WORLD_GAVE_UP || !interruption_is_due()))
        show_default_run(explorer, first);
    if (!report_has_failed(explorer->report) && !report->failure && !explorer->output_varies)
        outcomes_report(&explorer->outcomes, report);
    if (signal)
        report_end_run(
            report, &(struct run_result){.signal = signal, .virtual_time = report->virtual_time});
    if (explorer->is_unsteady && !explorer->is_unordered && explorer->options->shards > 1)
        report_cut_short(report, "the program's timing differs between runs by itself, so shards "
                                 "may leave some schedules out");
    if (explorer->unconfirmed > 0 && !report_has_failed(report))
        report_cut_short(report, "a fault showed in a run whose timing was changed, but not with "
                                 "its choices alone: the program may depend on time or on threads");
    if (explorer->omissions & OMITTED_TOO_MANY)
        report_cut_short(report, "one run had more alternatives than can be listed");
    if (explorer->is_complete)
        report_bounds(explorer);
    else if (explorer->sampler)
        coverage_report(coverage_to_json(explorer->task_options.coverage), report);

    /* Samples repeat behaviours, so they are no part of a whole search. */
    uint64_t runs = explorer->runs + (explorer->is_complete ? 0 : explorer->samples);
    summary_report(&(struct summary){.runs = runs,
                                     .complete = explorer->is_complete,
                                     .has_merged = explorer->is_complete &&
                                                   seen_has_merged(explorer->walk.seen),
                                     .shard = explorer->options->shard,
                                     .shards = explorer->options->shards,
                                     .polls = explorer->options->polls,
                                     .bounds_polls = explorer->omissions & OMITTED_POLLS,
                                     .bounds_overtaking = explorer->omissions & OMITTED_OVERTAKING,
                                     .has_threads = explorer->is_unordered},
                   report);
}

void explore(struct runner *runner, const struct explorer_options *options)
{
    struct report *report = runner->report;
    struct explorer explorer = {
        .options = options,
        .report = report,
        .task_options = {(uint64_t)options->shard - 1, (uint64_t)options->shards, true,
                         g_hash_table_new(NULL, NULL)},
        .witnesses = {&explorer.walk, report},
        .progress = progress_start(),
        .loops = loops_new(),
        .max_runs = options->max_runs > 0 ? options->max_runs : UINT64_MAX,
    };
    outcomes_init(&explorer.outcomes, runner);
    struct walk plain = begin(&explorer, runner);
    if (!must_stop(&explorer))
        search(&explorer, walk_here(&plain));
    conclude(&explorer, walk_here(&plain));

    sampler_free(explorer.sampler);
    walk_clear(&plain);
    walk_clear(&explorer.walk);
    outcomes_clear(&explorer.outcomes);
    g_clear_pointer(&explorer.bounds, g_array_unref);
    loops_free(explorer.loops);
    g_hash_table_unref(explorer.task_options.known);
}
