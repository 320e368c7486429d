#include "tools/cli/sweep.h"

#include "checker/report/text.h"
#include "core/system/interruption.h"
#include "tools/cli/rank_counts.h"
#include "tools/cli/schedule_name.h"

enum sweep_result { SWEEP_FAILS, SWEEP_PASSES, SWEEP_INCONCLUSIVE, SWEEP_UNTRIED, SWEEP_RESULTS };

static const char *const result_names[SWEEP_RESULTS] = {"fails", "passes", "inconclusive",
                                                        "not tried"};

struct sweep {
    struct report *whole;
    GArray *counts[SWEEP_RESULTS]; /* the numbers of ranks that had each result */
    GHashTable *seen_with;         /* from a finding's identity to its numbers of ranks */
    json_t *rows;
};

static GArray *counts_new(void)
{
    return g_array_new(false, false, sizeof(int));
}

static enum sweep_result result_of(const struct report *part)
{
    int status = report_exit_status(part);
    return status == EXIT_CLEAN      ? SWEEP_PASSES
           : status == EXIT_FINDINGS ? SWEEP_FAILS
                                     : SWEEP_INCONCLUSIVE;
}

static json_t *add_row(struct sweep *sweep, int ranks, enum sweep_result result)
{
    g_array_append_val(sweep->counts[result], ranks);
    g_autofree char *name = g_strdup_printf("%d rank%s", ranks, plural(ranks));
    if (result != SWEEP_FAILS)
        report_add_case(sweep->whole, name, result == SWEEP_PASSES ? NULL : result_names[result]);
    json_t *row = json_pack("{s:i, s:s}", "ranks", ranks, "result", result_names[result]);
    json_array_append_new(sweep->rows, row);
    return row;
}

static void describe_part(json_t *row, const struct report *part)
{
    json_t *findings = json_array();
    for (guint i = 0; i < part->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = part->diagnostics->pdata[i];
        json_array_append_new(findings,
                              json_pack("{s:s, s:o, s:o*}", "rule", rules[diagnostic->rule].name,
                                        "identity", json_text(diagnostic->identity), "schedule",
                                        json_text(diagnostic->schedule)));
    }
    json_object_update_new(row, json_pack("{s:s, s:i, s:b, s:I, s:o}", "verdict",
                                          report_verdict(part), "exit_status",
                                          report_exit_status(part), "proved", report_is_proof(part),
                                          "runs", (json_int_t)part->runs, "findings", findings));
    json_object_update(row, part->extra);
}

static void take_diagnostics(struct sweep *sweep, struct report *part)
{
    for (guint i = 0; i < part->diagnostics->len; i++) {
        struct diagnostic *diagnostic = part->diagnostics->pdata[i];
        GArray *counts = g_hash_table_lookup(sweep->seen_with, diagnostic->identity);
        if (!counts)
            g_hash_table_insert(sweep->seen_with, g_strdup(diagnostic->identity),
                                counts = counts_new());
        g_array_append_val(counts, part->ranks);
        report_add(sweep->whole, diagnostic);
    }
    g_ptr_array_set_free_func(part->diagnostics, NULL);

    /* What is still new to the whole was suppressed. */
    GHashTableIter identities;
    g_hash_table_iter_init(&identities, part->identities);
    for (void *identity; g_hash_table_iter_next(&identities, &identity, NULL);)
        sweep->whole->suppressed += g_hash_table_add(sweep->whole->identities, g_strdup(identity));
}

static void take_summary(struct report *whole, const struct report *part)
{
    g_autofree char *lead = g_strdup_printf("with %d rank%s", part->ranks, plural(part->ranks));
    for (guint i = 0; i < part->remarks->len; i++)
        report_remark(whole, "%s: %s", lead, (const char *)part->remarks->pdata[i]);
    if (part->failure)
        report_fail(whole, "%s: %s", lead, part->failure);
    if (part->cut_short)
        report_cut_short(whole, "%s: %s", lead, part->cut_short);
    for (guint i = 0; i < part->gaps->len; i++) {
        const struct gap *gap = &g_array_index(part->gaps, struct gap, i);
        gaps_add(whole->gaps, gap->what, gap->file, gap->line);
    }
    whole->runs += part->runs;
    whole->is_exhaustive &= part->is_exhaustive;
    whole->has_merged |= part->has_merged;
    whole->ended_early |= part->ended_early;
    whole->signal = part->signal;
    whole->expectation = MAX(whole->expectation, part->expectation);
}

static void take_part(struct sweep *sweep, struct report *part)
{
    struct report *whole = sweep->whole;
    /* The pictures are of the first number that fails, or else of the last. */
    bool is_shown = sweep->counts[SWEEP_FAILS]->len == 0;
    report_take_timelines(whole, part, is_shown);
    if (is_shown) {
        whole->ranks = part->ranks;
        whole->virtual_time = part->virtual_time;
    }
    describe_part(add_row(sweep, part->ranks, result_of(part)), part);
    take_diagnostics(sweep, part);
    take_summary(whole, part);
}

static void work_once(struct command_runner *runner, sweep_work *work, void *context)
{
    command_runner_begin_unset_check(runner);
    work(runner, context);
    command_runner_end_unset_check(runner);
}

static void work_with(struct sweep *sweep, struct command_runner *runner, int ranks,
                      sweep_work *work, void *context)
{
    struct report *whole = sweep->whole, *part = report_new(whole->command, whole->options);
    struct suppressions *own = part->suppressions;
    part->suppressions = whole->suppressions;
    part->program = g_strdupv(whole->program);
    part->ranks = runner->options.cluster.ranks = ranks;
    char *name = runner->schedule_name;
    g_autofree char *suffix = g_strconcat("-n", DECIMAL(ranks), NULL);
    runner->schedule_name = schedule_name_with(name, suffix);
    runner->base.report = part;

    fflush(stdout);
    say(VOICE_MPISIM, "with %d rank%s", ranks, plural(ranks));
    g_autoptr(GError) error = NULL;
    runtime_free(runner->base.runtime);
    if ((runner->base.runtime = runtime_new(&runner->program, ranks, &error)))
        work_once(runner, work, context);
    else
        report_fail(part, "%s", error->message);
    if (runner->scenario)
        runner->scenario->judge.judge(&runner->scenario->judge, part);
    take_part(sweep, part);

    runner->base.report = whole;
    g_free(runner->schedule_name);
    runner->schedule_name = name;
    part->suppressions = own;
    report_free(part);
}

static void conclude(const struct sweep *sweep)
{
    struct report *whole = sweep->whole;
    for (guint i = 0; i < whole->diagnostics->len; i++) {
        struct diagnostic *diagnostic = whole->diagnostics->pdata[i];
        const GArray *counts = g_hash_table_lookup(sweep->seen_with, diagnostic->identity);
        g_autofree char *list = rank_counts_describe(counts);
        g_ptr_array_add(diagnostic->notes, counts->len == 1
                                               ? g_strdup_printf("found with %s", list)
                                               : g_strdup_printf("found with %s, and shown with %d",
                                                                 list, rank_counts_at(counts, 0)));
    }
    for (int result = 0, line = 0; result < SWEEP_RESULTS; result++) {
        if (sweep->counts[result]->len == 0)
            continue;
        g_autofree char *list = rank_counts_describe(sweep->counts[result]);
        g_ptr_array_insert(whole->remarks, line++,
                           g_strdup_printf("%s with %s", result_names[result], list));
    }
    if (sweep->counts[SWEEP_UNTRIED]->len > 0)
        report_cut_short(whole, "%s", interruption_reason());
}

void sweep(struct command_runner *runner, sweep_work *work, void *context)
{
    const GArray *counts = runner->rank_counts;
    if (!counts) {
        work_once(runner, work, context);
        return;
    }
    struct report *whole = runner->base.report;
    struct sweep state = {whole,
                          .seen_with = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                             (GDestroyNotify)g_array_unref),
                          .rows = json_array()};
    for (int result = 0; result < SWEEP_RESULTS; result++)
        state.counts[result] = counts_new();
    json_object_set_new(whole->extra, "rank_counts", state.rows);
    whole->rank_counts = rank_counts_describe(counts);
    whole->judge = NULL; /* each part has had its say */
    whole->is_exhaustive = true;

    for (guint i = 0; i < counts->len; i++) {
        runner->base.files = i + 1 < counts->len ? FILES_PRIVATE : FILES_KEPT;
        if (interruption_is_due())
            add_row(&state, rank_counts_at(counts, i), SWEEP_UNTRIED);
        else
            work_with(&state, runner, rank_counts_at(counts, i), work, context);
    }
    conclude(&state);
    for (int result = 0; result < SWEEP_RESULTS; result++)
        g_array_unref(state.counts[result]);
    g_hash_table_unref(state.seen_with);
}
