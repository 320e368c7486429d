#include "tools/mark/results.h"

#include "checker/text/terminal.h"
#include "core/system/files.h"

static const char *const mark_names[] = {"pass", "undecided", "wrong output", "fail",
                                         "did not run"};

static bool write_file(const struct marking *marking, const char *name, const char *text,
                       GError **error)
{
    g_autofree char *path = g_build_filename(marking->folder, name, NULL);
    return file_write(path, text, strlen(text), error);
}

bool results_write(const struct marking *marking, GError **error)
{
    const struct attempt *shown = &marking->shown;
    g_autofree char *text =
        g_strconcat(marking->submission->name, ": ", mark_names[marking->mark], "\n",
                    marking->reason ? marking->reason : "", marking->reason ? "\n\n" : "\n",
                    shown->text ? shown->text->str : "", NULL);
    g_autofree char *json = shown->report ? json_dumps(shown->report, JSON_INDENT(2)) : NULL;
    return write_file(marking, "report.txt", text, error) &&
           write_file(marking, "output.txt", shown->output ? shown->output->str : "", error) &&
           write_file(marking, "report.json", json ? json : "null", error);
}

static void append_cell(GString *csv, const char *text, char end)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) cell = g_string_new(printable);
    g_string_replace(cell, "\"", "\"\"", 0);
    char first = printable[strspn(printable, " ")];
    g_string_append_printf(csv, "\"%s%s\"%c", first && strchr("=+-@", first) ? "'" : "", cell->str,
                           end);
}

GString *results_to_csv(const GPtrArray *markings)
{
    GString *csv = g_string_new("\"program\",\"mark\",\"rules\",\"reason\"\n");
    for (guint i = 0; i < markings->len; i++) {
        const struct marking *marking = markings->pdata[i];
        g_autoptr(GString) names = g_string_new(NULL);
        for (GList *rule = marking->rules; rule; rule = rule->next)
            g_string_append_printf(names, "%s%s", rule->prev ? " " : "", (char *)rule->data);
        append_cell(csv, marking->submission->name, ',');
        append_cell(csv, mark_names[marking->mark], ',');
        append_cell(csv, names->str, ',');
        append_cell(csv, marking->reason ? marking->reason : "", '\n');
    }
    return csv;
}
