#include "tools/conform/habits.h"

static void add_habit(json_t *habits, const char *text)
{
    g_autoptr(GRegex) form =
        g_regex_new("^(?:(\\w+)\\.)?(\\w+) = (\\d{1,10}|true|false|math\\.huge)$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    const char *table = groups[1], *key = groups[2], *value = groups[3];
    if (*table && !json_object_get(habits, table))
        json_object_set_new(habits, table, json_object());
    json_t *plain = json_loads(value, JSON_DECODE_ANY, NULL);
    json_object_set_new(*table ? json_object_get(habits, table) : habits, key,
                        plain ? plain : json_string(value));
}

json_t *habits_gather(const GPtrArray *measurements, const struct library *library)
{
    json_t *habits = json_object();
    for (guint i = 0; i < measurements->len; i++) {
        const struct litmus_test *measurement = measurements->pdata[i];
        const struct outcome *outcome = measurement->seen->len ? measurement->seen->pdata[0] : NULL;
        for (guint j = 0; outcome && j < outcome->observations->len; j++)
            add_habit(habits, outcome_at(outcome, j)->text);
    }
    if (library->most_ranks == 1)
        json_object_set_new(habits, "process_limit", json_integer(1));
    return habits;
}

static void append_fields(GString *text, json_t *table, int indent)
{
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value) {
        g_string_append_printf(text, "%*s%s = ", indent, "", key);
        if (json_is_object(value)) {
            g_string_append(text, "{\n");
            append_fields(text, value, indent + 2);
            g_string_append_printf(text, "%*s},\n", indent, "");
        } else {
            g_autofree char *plain = json_dumps(value, JSON_ENCODE_ANY);
            g_string_append_printf(text, "%s,\n",
                                   json_is_string(value) ? json_string_value(value) : plain);
        }
    }
}

static void append_comment(GString *text, const char *subject, const char *words)
{
    g_autofree char *one_line = g_strdelimit(g_strdup(words), "\r\n", ' ');
    g_string_append_printf(text, "-- %s: %s\n", subject, one_line);
}

char *habits_to_model(json_t *habits, const GPtrArray *measurements, const struct library *library)
{
    GString *text = g_string_new("-- The habits of an MPI library, measured by mpisim conform.\n");
    append_comment(text, "compiler", library->options->compiler);
    append_comment(text, "launcher", library->options->launcher);
    for (guint i = 0; i < measurements->len; i++) {
        const struct litmus_test *measurement = measurements->pdata[i];
        g_autofree char *subject = g_strconcat("not measured, ", measurement->litmus->name, NULL);
        if (measurement->reason)
            append_comment(text, subject, measurement->reason);
    }
    g_string_append(text, "\n---@type mpisim.Model\nreturn {\n"
                          "  description = \"measured by mpisim conform\",\n");
    append_fields(text, habits, 2);
    return g_string_free(g_string_append(text, "}\n"), false);
}
