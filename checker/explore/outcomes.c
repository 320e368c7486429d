#include "checker/explore/outcomes.h"

void outcomes_init(struct outcomes *outcomes, struct runner *runner)
{
    *outcomes =
        (struct outcomes){runner, 0, g_ptr_array_new_with_free_func((GDestroyNotify)run_free)};
}

void outcomes_clear(struct outcomes *outcomes)
{
    g_ptr_array_unref(outcomes->listed);
    g_clear_pointer(&outcomes->first, g_array_unref);
}

static void list(struct outcomes *outcomes, const GArray *answers)
{
    struct run *run = runner_run(
        outcomes->runner,
        &(struct run_options){.answers = answers, .keeps = KEEP_BY_RANK, .skips_search = true});
    if (run->result.end == WORLD_FINISHED)
        g_ptr_array_add(outcomes->listed, run);
    else
        run_free(run);
}

void outcomes_add(struct outcomes *outcomes, const struct run *run)
{
    /* The first is the default run, which need not be repeated unless there is a second. */
    if (++outcomes->count == 1)
        outcomes->first = g_array_ref(run->logger.answers);
    if (outcomes->count == 2)
        list(outcomes, outcomes->first);
    if (outcomes->count > 1 && outcomes->count <= OUTCOMES_LISTED)
        list(outcomes, run->logger.answers);
}

/* The first choice that two runs answered differently is the race between them. */
static void point_at_race(struct diagnostic *diagnostic, const GArray *mine, const GArray *theirs)
{
    g_autoptr(GArray) sorted = answers_sorted(theirs);
    for (guint i = 0; i < mine->len; i++) {
        const struct answer *answer = answers_at(mine, i);
        const struct answer *other = answers_find(sorted, answer);
        if (!other || other->value == answer->value)
            continue;
        struct span *span = span_new(answer->name.call, symbols_backtrace(answer->site),
                                     "the first two outcomes part ways here");
        span->primary = true;
        ranks_add(span->ranks, (struct rank_id){answer->job, answer->rank});
        ranks_add_all(diagnostic->ranks, span->ranks);
        g_ptr_array_add(diagnostic->spans, span);
        return;
    }
}

static struct diagnostic *make_note(json_int_t count, bool has_more)
{
    g_autofree char *number = g_strconcat(has_more ? "at least " : "", DECIMAL(count), NULL);
    return finding_diagnose(FINDING(RULE_OUTPUT_DEPENDS_ON_SCHEDULE, NULL, 0, .outcomes = number));
}

static const char *text_of(json_t *outcome, const char *member, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(outcome, member));
    return text ? text : otherwise;
}

/* Takes the list. */
static void complete_note(struct diagnostic *note, json_int_t count, json_t *listed,
                          struct report *report)
{
    size_t index;
    json_t *outcome;
    json_array_foreach (listed, index, outcome)
        g_ptr_array_add(note->notes,
                        g_strdup_printf("%s: %s", text_of(outcome, "schedule", "not saved"),
                                        text_of(outcome, "difference", "other output")));
    note->schedule = g_strdup(text_of(json_array_get(listed, 1), "schedule", NULL));
    json_object_set_new(report->extra, "outcomes",
                        json_pack("{s:I, s:o}", "count", count, "listed", listed));
}

/* Where it leaves the earlier outcome that it follows the longest. The first leaves the second. */
static char *describe_difference(struct run *const *runs, guint index)
{
    char *latest = NULL;
    size_t longest = 0, common;
    for (guint other = index == 0; other < (index == 0 ? 2 : index); other++) {
        g_autofree char *difference = transcript_first_difference(
            &runs[index]->transcript, &runs[other]->transcript, &common);
        if (!difference || (latest && common <= longest))
            continue;
        g_free(latest);
        latest = g_strdup_printf("like outcome %u until %s", other + 1, difference);
        longest = common;
    }
    return latest;
}

void outcomes_report(const struct outcomes *outcomes, struct report *report)
{
    struct run *const *runs = (struct run *const *)outcomes->listed->pdata;
    if (outcomes->listed->len < 2 || (runs[0]->transcript.has_address && runtime_addresses_vary()))
        return;
    struct diagnostic *note = make_note(outcomes->count, outcomes->count >= OUTCOMES_COUNTED);
    point_at_race(note, runs[1]->logger.answers, runs[0]->logger.answers);
    if (!report_add(report, note))
        return;

    json_t *listed = json_array();
    for (guint i = 0; i < outcomes->listed->len; i++) {
        const struct transcript *transcript = &runs[i]->transcript;
        g_autofree char *suffix = g_strdup_printf("-outcomes/%u", i + 1);
        g_autofree char *path = outcomes->runner->save(outcomes->runner, runs[i]->logger.answers,
                                                       transcript, suffix, rules[note->rule].name);
        g_autofree char *difference = describe_difference(runs, i);
        g_autofree char *digest = transcript_digest_text(transcript_digest(transcript));
        json_array_append_new(listed,
                              json_pack("{s:o*, s:o*, s:s}", "schedule", json_text(path),
                                        "difference", json_text(difference), "digest", digest));
    }
    complete_note(note, outcomes->count, listed, report);
}

void outcomes_merge(json_t *parts, struct diagnostic *earlier, struct report *report)
{
    g_autoptr(GHashTable) digests = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *listed = json_array();
    json_int_t count = 0;
    bool has_more = false;
    size_t i, k;
    json_t *part, *outcome;
    json_array_foreach (parts, i, part) {
        json_t *own = json_object_get(part, "listed");
        json_int_t counted = json_integer_value(json_object_get(part, "count"));
        has_more |= counted > (json_int_t)json_array_size(own);
        count = MAX(count, counted);
        json_array_foreach (own, k, outcome)
            if (g_hash_table_add(digests, (void *)text_of(outcome, "digest", "")) &&
                json_array_size(listed) < OUTCOMES_LISTED)
                json_array_append(listed, outcome);
    }
    count = MAX(count, g_hash_table_size(digests));
    struct diagnostic *note = make_note(count, has_more);
    ranks_add_all(note->ranks, earlier->ranks);
    g_ptr_array_extend_and_steal(note->spans, g_ptr_array_ref(earlier->spans));
    if (report_add(report, note))
        complete_note(note, count, listed, report);
    else
        json_decref(listed);
}
