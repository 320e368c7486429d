/* Each exploration is a process of its own, so that they run beside each other and beside the
 * launches. */
#include "tools/conform/oracle.h"

#include "checker/report/report.h"
#include "core/system/files.h"
#include "core/system/shipped.h"
#include "core/system/subprocess.h"
#include "tools/conform/outcome.h"

/* Runs `mpisim COMMAND WORDS...`, without the finding that the program provokes. */
static bool run_mpisim(struct subprocess *run, const struct litmus *litmus, const char *command,
                       const char *const *words, GError **error)
{
    g_autofree char *mpisim = shipped_command();
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add_many(line, mpisim, command, NULL);
    if (litmus->provokes)
        g_strv_builder_add_many(line, "--suppress", litmus->provokes, NULL);
    g_strv_builder_addv(line, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(line);
    /* What is preloaded may be part of the library under test. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LD_PRELOAD");
    *run = (struct subprocess){
        .argv = (const char *const *)argv, .environment = environment, .captures = true};
    return subprocess_run(run, error);
}

static json_t *member(json_t *report, const char *part, const char *name)
{
    return json_object_get(json_object_get(report, part), name);
}

static bool lists_every_outcome(const struct litmus *litmus, json_t *report)
{
    /* A run that aborts on purpose counts as cut short, and has no place in the list. */
    const char *verdict = json_string_value(json_object_get(report, "verdict"));
    if (litmus->provokes && g_strcmp0(verdict, "inconclusive") == 0)
        return json_integer_value(json_object_get(report, "exit_status")) == EXIT_INCONCLUSIVE &&
               json_integer_value(json_object_get(report, "runs")) == 1;
    return g_strcmp0(verdict, "clean") == 0 &&
           (size_t)json_integer_value(member(report, "outcomes", "count")) ==
               json_array_size(member(report, "outcomes", "listed"));
}

static bool add_replay(GPtrArray *outcomes, const char *schedule, const struct litmus *litmus,
                       GError **error)
{
    g_auto(Subprocess) run = {0};
    if (!run_mpisim(&run, litmus, "replay", ARGUMENTS(schedule), error))
        return false;
    if (!subprocess_succeeded(&run))
        return refuse(error, "mpisim cannot replay an outcome:\n%s", g_strchomp(run.err->str));
    outcome_set_count(outcomes, outcome_parse(run.out->str));
    return true;
}

GPtrArray *oracle_outcomes(const struct litmus *litmus, const char *stem, GError **error)
{
    g_autofree char *json = g_strconcat(stem, ".json", NULL);
    g_autofree char *save = g_strconcat(stem, ".schedule", NULL);
    g_auto(Subprocess) run = {0};
    if (!run_mpisim(&run, litmus, "explore",
                    ARGUMENTS("--jobs=1", "--no-watch-memory", "--json", json, "--save", save, "-n",
                              DECIMAL(litmus->ranks), litmus->path),
                    error))
        return NULL;
    json_auto_t *report = json_load_file(json, 0, NULL);
    if (!lists_every_outcome(litmus, report)) {
        refuse(error, "mpisim cannot explore it:\n%s", g_strchomp(run.err->str));
        return NULL;
    }

    /* The default run is shown, and is the first of the list if there is one. */
    g_autoptr(GPtrArray) outcomes = outcome_set_new();
    outcome_set_count(outcomes, outcome_parse(run.out->str));
    json_t *listed = member(report, "outcomes", "listed");
    for (size_t i = 1; i < json_array_size(listed); i++) {
        json_t *schedule = json_object_get(json_array_get(listed, i), "schedule");
        if (!add_replay(outcomes, json_string_value(schedule), litmus, error))
            return NULL;
    }
    return g_steal_pointer(&outcomes);
}
