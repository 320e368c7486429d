#include "checker/explore/merge.h"

#include "checker/explore/outcomes.h"
#include "checker/explore/sampling/coverage.h"
#include "checker/explore/summary.h"
#include "checker/report/checks.h"
#include "checker/report/formats.h"
#include "core/system/files.h"

enum { REPORT_LIMIT_MEBIBYTES = 256, SHARDS_NAMED = 10 };

struct shard {
    const char *path;
    json_t *json;
    struct summary summary;
    const char *setup;
    int ranks;
};

static void shard_clear(void *shard)
{
    json_decref(((struct shard *)shard)->json);
}

static bool read_shard(struct shard *shard, GError **error)
{
    g_autofree char *text = file_read_text(shard->path, REPORT_LIMIT_MEBIBYTES, error);
    if (!text)
        return false;
    json_error_t mistake;
    shard->json = json_loads(text, 0, &mistake);
    if (!shard->json)
        return refuse_at(error, shard->path, mistake.line, "this is not JSON: %s", mistake.text);

    int version;
    if (json_unpack(shard->json, "{s:i}", "version", &version) == 0 &&
        version != REPORT_JSON_VERSION)
        return refuse(error, "%s: this report is of version %d, but this mpisim reads version %d",
                      shard->path, version, REPORT_JSON_VERSION);
    if (json_unpack(shard->json, "{s:i, s:[], s:{s:s}}", "ranks", &shard->ranks, "findings",
                    "exploration", "setup", &shard->setup) != 0 ||
        !summary_from_json(&shard->summary, shard->json))
        return refuse(error, "%s: this is not the JSON report of an exploration", shard->path);
    return true;
}

static int compare_shards(const void *a, const void *b)
{
    return ((const struct shard *)a)->summary.shard - ((const struct shard *)b)->summary.shard;
}

static bool check_belong_together(const GArray *shards, GError **error)
{
    for (guint i = 1; i < shards->len; i++) {
        const struct shard *a = &g_array_index(shards, struct shard, i - 1);
        const struct shard *b = &g_array_index(shards, struct shard, i);
        if (a->summary.shards != b->summary.shards || a->ranks != b->ranks ||
            !g_str_equal(a->setup, b->setup))
            return refuse(error,
                          "%s and %s are not of one exploration: the program, its arguments, the "
                          "options or the number of shards differ",
                          a->path, b->path);
        if (a->summary.shard == b->summary.shard)
            return refuse(error, "%s and %s are both shard %d", a->path, b->path, a->summary.shard);
    }
    return true;
}

static void note_missing(struct report *report, const GArray *shards, int total)
{
    int missing = total - (int)shards->len;
    g_autoptr(GString) list = g_string_new(NULL);
    guint next = 0;
    for (int number = 1, named = 0; number <= total && named < SHARDS_NAMED; number++) {
        if (next < shards->len && g_array_index(shards, struct shard, next).summary.shard == number)
            next++;
        else
            g_string_append_printf(list, "%s%d", named++ > 0 ? ", " : "", number);
    }
    if (missing > 0)
        report_cut_short(report, "%s %s%s of %d %s missing", missing == 1 ? "shard" : "shards",
                         list->str, missing > SHARDS_NAMED ? ", ..." : "", total,
                         missing == 1 ? "is" : "are");
}

static bool add_shard(struct report *report, const struct shard *shard, struct diagnostic **race,
                      GError **error)
{
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(shard->json, "findings"), index, item) {
        struct diagnostic *diagnostic = diagnostic_from_json(item);
        if (!diagnostic)
            return refuse(error, "%s: finding %zu cannot be read", shard->path, index + 1);
        if (diagnostic->rule != RULE_ID_OUTPUT_DEPENDS_ON_SCHEDULE)
            report_add(report, diagnostic);
        else if (*race)
            diagnostic_free(diagnostic);
        else
            *race = diagnostic;
    }
    if (!gaps_add_json(report->gaps, json_object_get(shard->json, "gaps")))
        return refuse(error, "%s: its gaps cannot be read", shard->path);
    report->ended_early |= json_is_true(json_object_get(shard->json, "ended_early"));
    json_int_t suppressed = json_integer_value(json_object_get(shard->json, "suppressed"));
    report->suppressed = MAX(report->suppressed, (uint64_t)MAX(suppressed, 0));

    const char *failure = json_string_value(json_object_get(shard->json, "failure"));
    const char *cut_short = json_string_value(json_object_get(shard->json, "cut_short"));
    if (failure)
        report_fail(report, "shard %d: %s", shard->summary.shard, failure);
    if (cut_short)
        report_cut_short(report, "shard %d: %s", shard->summary.shard, cut_short);
    return true;
}

static void describe_program(struct report *report, const struct shard *shard)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    size_t index;
    json_t *word;
    json_array_foreach (json_object_get(shard->json, "program"), index, word)
        if (json_is_string(word))
            g_strv_builder_add(words, json_string_value(word));
    report->program = g_strv_builder_end(words);
    json_array_foreach (json_object_get(shard->json, "checks"), index, word)
        if (json_is_string(word))
            g_ptr_array_add(report->checks, (void *)g_intern_string(json_string_value(word)));
    json_array_foreach (json_object_get(shard->json, "remarks"), index, word)
        if (json_is_string(word) && g_str_has_prefix(json_string_value(word), CHECKS_MISSING))
            report_remark(report, "%s", json_string_value(word));
    report->ranks = shard->ranks;
    double seconds = json_number_value(json_object_get(shard->json, "virtual_time"));
    report->virtual_time = (vtime)(CLAMP(seconds, 0, INT32_MAX) * VTIME_SECOND + 0.5);
}

static bool join(struct report *report, const GArray *shards, GError **error)
{
    const struct shard *first = &g_array_index(shards, struct shard, 0);
    describe_program(report, first);
    note_missing(report, shards, first->summary.shards);

    struct summary whole = {
        .complete = true, .shard = 1, .shards = 1, .polls = first->summary.polls};
    struct diagnostic *race = NULL;
    json_t *outcomes = json_array();
    json_t *coverage = NULL;
    bool sound = true;
    for (guint i = 0; sound && i < shards->len; i++) {
        const struct shard *shard = &g_array_index(shards, struct shard, i);
        sound = add_shard(report, shard, &race, error);
        summary_add(&whole, &shard->summary);
        json_array_append(outcomes, json_object_get(shard->json, "outcomes"));
        coverage = coverage_join(coverage, json_object_get(shard->json, "coverage"));
    }
    if (coverage)
        coverage_report(coverage, report);
    if (!whole.complete && !report_has_failed(report))
        report_cut_short(report, "a shard stopped at a finding, and did not finish its part");
    if (race && !report_has_failed(report))
        outcomes_merge(outcomes, race, report);
    summary_report(&whole, report);
    g_clear_pointer(&race, diagnostic_free);
    json_decref(outcomes);
    return sound;
}

bool merge_reports(struct report *report, char *const *paths, GError **error)
{
    g_autoptr(GArray) shards = g_array_new(false, true, sizeof(struct shard));
    g_array_set_clear_func(shards, shard_clear);
    for (; *paths; paths++) {
        g_array_append_val(shards, (struct shard){.path = *paths});
        if (!read_shard(&g_array_index(shards, struct shard, shards->len - 1), error))
            return false;
    }
    g_array_sort(shards, compare_shards);
    return check_belong_together(shards, error) && join(report, shards, error);
}
