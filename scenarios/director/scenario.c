#include "scenarios/director/scenario.h"

#include "core/system/files.h"
#include "models/libraries/model.h"
#include "scenarios/director/director.h"
#include "scenarios/director/event.h"

const struct shelf scenario_shelf = {"scenario", "scenarios", ".lua"};

static void judge_report(struct judge *judge, struct report *report);

/* A path leads from the scenario's folder. */
static bool find_model(struct scenario *scenario, const char *name, int line, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(scenario->path);
    bool is_beside = strpbrk(name, "./") && !g_path_is_absolute(name);
    scenario->model = is_beside ? g_build_filename(folder, name, NULL) : g_strdup(name);
    g_autoptr(GError) missing = NULL;
    g_free(shipped_find(&model_shelf, scenario->model, &missing));
    return !missing || refuse_at(error, scenario->path, line, "%s", missing->message);
}

static bool read_declarations(struct scenario *scenario, GError **error)
{
    const struct director *director = scenario->director;
    scenario->has_rules = director->sees_calls || director->sees_entries ||
                          director->sees_messages || director->chooser.kinds != 0;
    lua_State *lua = director->sandbox->lua;
    scenario->has_program = lua_getfield(lua, -1, "main") != LUA_TNIL;
    lua_getfield(lua, -2, "ranks");
    scenario->ranks = (int)lua_tointeger(lua, -1);
    lua_getfield(lua, -3, "model_line");
    bool found = lua_getfield(lua, -4, "model") == LUA_TNIL ||
                 find_model(scenario, lua_tostring(lua, -1), (int)lua_tointeger(lua, -2), error);
    lua_pop(lua, 4);
    return found;
}

struct scenario *scenario_load(const char *path, GError **error)
{
    struct scenario *scenario = g_new0(struct scenario, 1);
    scenario->path = g_strdup(path);
    scenario->output = g_string_new(NULL);
    scenario->judge = (struct judge){judge_report, scenario->path};
    scenario->text = sandbox_read(path, error);
    if (scenario->text)
        scenario->director = director_new(scenario->path, scenario->text, error);
    if (!scenario->director || !read_declarations(scenario, error))
        g_clear_pointer(&scenario, scenario_free);
    return scenario;
}

void scenario_free(struct scenario *scenario)
{
    if (!scenario)
        return;
    director_free(scenario->director);
    g_string_free(scenario->output, true);
    g_free(scenario->path);
    g_free(scenario->text);
    g_free(scenario->model);
    g_free(scenario);
}

void scenario_attach(struct scenario *scenario, struct world_setup *setup)
{
    director_attach(scenario->director, setup);
}

static void keep_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    struct scenario *scenario = CONTAINER_OF(sink, struct scenario, listener);
    g_string_append_len(scenario->output, data,
                        (gssize)MIN(bytes, FILE_MEBIBYTE - scenario->output->len));
    scenario->next_sink->write(scenario->next_sink, process, stream, data, bytes);
}

struct output_sink *scenario_listen(struct scenario *scenario, struct output_sink *next)
{
    if (!next)
        return NULL;
    scenario->next_sink = next;
    scenario->listener = (struct output_sink){keep_output, next->may_join_streams};
    return &scenario->listener;
}

static void push_finding(lua_State *lua, const struct diagnostic *diagnostic)
{
    const struct rule *rule = &rules[diagnostic->rule];
    lua_newtable(lua);
    field_set_string(lua, "rule", rule->name);
    field_set_string(lua, "class", rule->class);
    field_set_string(lua, "severity", severity_name(rule->severity));
    field_set_string(lua, "message", diagnostic->message);

    lua_newtable(lua);
    for (guint i = 0; i < diagnostic->ranks->len; i++) {
        lua_pushboolean(lua, true);
        lua_rawseti(lua, -2, ranks_at(diagnostic->ranks, i).rank);
    }
    lua_setfield(lua, -2, "ranks");

    lua_newtable(lua);
    for (guint i = 0; i < diagnostic->spans->len; i++)
        event_append_frames(lua, ((const struct span *)diagnostic->spans->pdata[i])->backtrace);
    lua_setfield(lua, -2, "frames");
}

static void push_report(lua_State *lua, const struct report *report)
{
    lua_newtable(lua);
    field_set_string(lua, "verdict", report_verdict(report));
    field_set_integer(lua, "runs", (int64_t)report->runs);
    lua_newtable(lua);
    for (guint i = 0; i < report->diagnostics->len; i++) {
        push_finding(lua, report->diagnostics->pdata[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "findings");
}

/* Pops a list of {line, text, met} and returns it as lines of text, or NULL if it is empty. */
static char *pop_remarks(const struct scenario *scenario, bool *all_met)
{
    enum { REMARKS_SHOWN = 20 };
    lua_State *lua = scenario->director->sandbox->lua;
    GString *text = g_string_new(NULL);
    int shown = 0;
    *all_met = true;
    for (int i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 4)) {
        lua_getfield(lua, -1, "line");
        lua_getfield(lua, -2, "text");
        lua_getfield(lua, -3, "met");
        if (shown++ < REMARKS_SHOWN || (*all_met && !lua_toboolean(lua, -1)))
            g_string_append_printf(text, "%s%s:%d: %s", text->len ? "\n" : "", scenario->path,
                                   (int)lua_tointeger(lua, -3), lua_tostring(lua, -2));
        *all_met = *all_met && lua_toboolean(lua, -1);
    }
    lua_pop(lua, 2);
    return g_string_free(text, shown == 0);
}

/* A rule is not to blame for lying idle if the program failed before it got that far, nor in one
 * schedule out of many. */
static void report_idle_rules(struct scenario *scenario, struct report *report)
{
    bool unused = false;
    if (!director_call(scenario->director, "idle_rules", 0, 1))
        return;
    g_autofree char *idle = pop_remarks(scenario, &unused);
    if (idle && !report->cut_short && !g_str_equal(report->command, "replay") &&
        !scenario->director->tally->cut_off)
        report_fail(report, "%s", idle);
    else if (idle)
        report_remark(report, "%s", idle);
}

static void check_expectations(struct scenario *scenario, struct report *report)
{
    bool met = false;
    push_report(scenario->director->sandbox->lua, report);
    field_set_string(scenario->director->sandbox->lua, "output", scenario->output->str);
    g_string_truncate(scenario->output, 0);
    if (!director_call(scenario->director, "judge", 1, 1))
        return;
    g_autofree char *results = pop_remarks(scenario, &met);
    if (!results)
        return;
    report->expectation = met ? EXPECTATION_MET : EXPECTATION_UNMET;
    json_object_set_new(report->extra, "expectation", json_string(met ? "met" : "unmet"));
    g_auto(GStrv) lines = g_strsplit(results, "\n", -1);
    for (char **line = lines; *line; line++)
        report_remark(report, "%s", *line);
}

static void judge_report(struct judge *judge, struct report *report)
{
    struct scenario *scenario = CONTAINER_OF(judge, struct scenario, judge);
    const struct director *director = scenario->director;
    if (!director->tally->completed && *director->tally->mistake) {
        g_clear_pointer(&report->failure, g_free);
        report_fail(report, "%s", director->tally->mistake);
    }
    if (report->failure || report->signal)
        return;
    report_idle_rules(scenario, report);
    if (!report->failure)
        check_expectations(scenario, report);
    if (director->failure)
        report_fail(report, "%s", director->failure);
}
