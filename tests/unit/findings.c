#include "checker/findings/findings.h"
#include "tests/unit/unit.h"

enum { MANY_RANKS = 10000 };

static const struct site *site_at(const char *call, int line)
{
    g_autofree char *text = g_strdup_printf("%s\n:%d app.lua\n", call, line);
    return site_intern(text, strlen(text));
}

static void add(struct findings *findings, enum rule_id rule, const struct location *locations,
                int count)
{
    struct finding_sink *sink = findings_sink(findings);
    sink->add(sink, &(struct finding){rule, ARGUMENTS("1", "2", "3"), locations, count});
}

static void one_line_gives_one_diagnostic(void **state)
{
    struct findings *findings = findings_new();
    assert_false(findings_reach(findings, SEVERITY_NOTE));
    for (int round = 0; round < 300; round++)
        add(findings, RULE_ID_INVALID_TAG, &(struct location){0, round % 3, site_at("MPI_Send", 7)},
            1);
    add(findings, RULE_ID_INVALID_TAG, &(struct location){0, 5, site_at("MPI_Send", 9)}, 1);

    g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
    const struct diagnostic *first = diagnostics->pdata[0];
    assert_true(findings_reach(findings, SEVERITY_ERROR));
    assert_int_equal(diagnostics->len, 2);
    assert_int_equal(first->count, 300);
    assert_int_equal(first->ranks->len, 3);
    findings_free(findings);
}

static struct diagnostic *large_deadlock(void)
{
    g_autofree struct location *locations = g_new(struct location, MANY_RANKS);
    for (int rank = 0; rank < MANY_RANKS; rank++)
        locations[rank] =
            (struct location){rank % 2, rank / 2, site_at("MPI_Recv", rank < 2 ? 3 : 8), rank >= 2};
    struct findings *findings = findings_new();
    add(findings, RULE_ID_DEADLOCK, locations, MANY_RANKS);
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
    findings_free(findings);
    return g_ptr_array_steal_index(diagnostics, 0);
}

static void ranks_are_grouped_by_line_and_label(void **state)
{
    struct diagnostic *diagnostic = large_deadlock();
    const struct span *cause = diagnostic->spans->pdata[0], *rest = diagnostic->spans->pdata[1];
    assert_int_equal(diagnostic->spans->len, 2);
    assert_true(cause->primary && !rest->primary);
    assert_int_equal(span_frame(rest)->line, 8);
    assert_int_equal(rest->ranks->len, MANY_RANKS - 2);
    diagnostic_free(diagnostic);
}

static void json_keeps_everything(void **state)
{
    struct diagnostic *original = large_deadlock();
    diagnostic_add_step(original, (struct rank_id){1, 4}, site_at("MPI_Send", 2), "it is slow");
    original->schedule = g_strdup("app.schedule");
    json_t *json = diagnostic_to_json(original);
    struct diagnostic *copy = diagnostic_from_json(json);
    json_t *again = diagnostic_to_json(copy);
    assert_true(json_equal(json, again));

    json_object_set_new(json_array_get(json_object_get(json, "locations"), 0), "frame",
                        json_integer(9));
    assert_null(diagnostic_from_json(json));
    json_decref(json);
    json_decref(again);
    diagnostic_free(original);
    diagnostic_free(copy);
}

static void a_cause_hides_its_consequences(void **state)
{
    int pairs = 0;
    for (int cause = 0; cause < RULE_COUNT; cause++) {
        enum rule_id consequence = rules[cause].supersedes_here[0];
        if (consequence == RULE_COUNT || rules[consequence].severity < rules[cause].severity)
            continue;
        struct findings *findings = findings_new();
        add(findings, cause, &(struct location){.site = site_at("MPI_Send", 1)}, 1);
        add(findings, consequence, &(struct location){.site = site_at("MPI_Send", 1)}, 1);
        g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
        assert_int_equal(diagnostics->len, 1);
        assert_int_equal(((struct diagnostic *)diagnostics->pdata[0])->rule, cause);
        findings_free(findings);
        pairs++;
    }
    assert_true(pairs > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_line_gives_one_diagnostic),
        cmocka_unit_test(ranks_are_grouped_by_line_and_label),
        cmocka_unit_test(json_keeps_everything),
        cmocka_unit_test(a_cause_hides_its_consequences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
