/* Each exploration is a process of its own, so that they run beside each other and beside the
 * launches. */
#include "checker/conform/oracle.h"

#include "checker/conform/outcome.h"
#include "core/files/files.h"
#include "core/files/subprocess.h"

#include <jansson.h>

static json_t *explore(const struct litmus *litmus, const char *mpisim, const char *stem,
                       struct subprocess *run, GError **error)
{
    g_autofree char *report = g_strconcat(stem, ".json", NULL);
    g_autofree char *schedule = g_strconcat(stem, ".schedule", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, mpisim, "explore", "--jobs=1", "--no-watch-memory", "--json",
                            report, "--save", schedule, "-n", DECIMAL(litmus->ranks), NULL);
    if (litmus->provokes)
        g_strv_builder_add_many(words, "--suppress", litmus->provokes, NULL);
    g_strv_builder_add(words, litmus->path);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    *run = (struct subprocess){.argv = (const char *const *)argv, .captures = true};
    return subprocess_run(run, error) ? json_load_file(report, 0, NULL) : NULL;
}

static json_t *member(json_t *report, const char *part, const char *name)
{
    return json_object_get(json_object_get(report, part), name);
}

/* A run that aborts on purpose counts as cut short, and only the first such has its output shown.
 */
static bool lists_every_outcome(const struct litmus *litmus, json_t *report)
{
    bool is_lone_abort = litmus->provokes && json_object_get(report, "cut_short") &&
                         json_integer_value(json_object_get(report, "runs")) == 1;
    const char *verdict = json_string_value(json_object_get(report, "verdict"));
    return g_strcmp0(verdict, is_lone_abort ? "inconclusive" : "clean") == 0 &&
           json_is_true(member(report, "exploration", "complete")) &&
           (size_t)json_integer_value(member(report, "outcomes", "count")) ==
               json_array_size(member(report, "outcomes", "listed"));
}

static bool add_replay(GPtrArray *outcomes, const char *mpisim, const char *schedule,
                       const struct litmus *litmus, GError **error)
{
    g_auto(Subprocess)
        run = {.argv = ARGUMENTS(mpisim, "replay", schedule, litmus->provokes ? "--suppress" : NULL,
                                 litmus->provokes),
               .captures = true};
    if (!subprocess_run(&run, error))
        return false;
    if (!subprocess_succeeded(&run))
        return refuse(error, "mpisim cannot replay an outcome:\n%s", g_strchomp(run.err->str));
    outcome_set_count(outcomes, outcome_parse(run.out->str));
    return true;
}

GPtrArray *oracle_outcomes(const struct litmus *litmus, const char *stem, GError **error)
{
    g_autofree char *mpisim = g_file_read_link("/proc/self/exe", error);
    if (!mpisim)
        return NULL;
    g_auto(Subprocess) run = {0};
    json_auto_t *report = explore(litmus, mpisim, stem, &run, error);
    if (!lists_every_outcome(litmus, report)) {
        if (!*error)
            refuse(error, "mpisim cannot explore it:\n%s", g_strchomp(run.err->str));
        return NULL;
    }

    /* The default run is shown, and is the first of the list if there is one. */
    g_autoptr(GPtrArray) outcomes = outcome_set_new();
    outcome_set_count(outcomes, outcome_parse(run.out->str));
    json_t *listed = member(report, "outcomes", "listed");
    for (size_t i = 1; i < json_array_size(listed); i++) {
        json_t *schedule = json_object_get(json_array_get(listed, i), "schedule");
        if (!add_replay(outcomes, mpisim, json_string_value(schedule), litmus, error))
            return NULL;
    }
    return g_steal_pointer(&outcomes);
}
