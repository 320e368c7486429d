#include "tools/cli/director_writer.h"

#include "checker/schedule/words.h"
#include "core/system/files.h"

static void append_answer(GString *text, const struct choice *choice)
{
    if (choice_words[choice->kind].yes_or_no)
        g_string_append(text, choice->answer ? "true" : "false");
    else
        g_string_append(text, choice->answer == CHOICE_NONE ? "\"none\"" : DECIMAL(choice->answer));
}

static void write_choice(struct observer *observer, const struct choice *choice, int by_default)
{
    /* Which message or request comes first by default depends on all the timing before it. */
    bool picks = (choice->kind == CHOICE_MATCH || choice->kind == CHOICE_ANY) &&
                 choice->answer != CHOICE_NONE;
    if (choice->answer == by_default && !picks)
        return;
    GString *text = CONTAINER_OF(observer, struct director_writer, observer)->rules;
    const struct process *process = choice->thread->process;
    g_string_append_printf(text, "choose { kind = \"%s\", ", choice_words[choice->kind].name);
    if (process->job->index > 0)
        g_string_append_printf(text, "job = %d, ", process->job->index);
    g_string_append_printf(text, "rank = %d, ", process->rank);
    if (process->threads->len > 1)
        g_string_append_printf(text, "thread = %d, ", choice->thread->index);
    g_string_append_printf(text, "call = \"%s\", ordinal = %u, ", choice->name.call,
                           choice->name.nth);
    if (choice->name.attempt > 1 || choice->answer == CHOICE_NONE || choice->kind == CHOICE_READY)
        g_string_append_printf(text, "attempt = %u, ", choice->name.attempt);
    if (choice_words[choice->kind].has_parts)
        g_string_append_printf(text, "part = %u, ", choice->part);
    g_string_append(text, "answer = ");
    append_answer(text, choice);

    g_autofree char *place = frame_describe(symbols_frame(choice->site));
    g_string_append_printf(text, " } -- %s\n", g_strdelimit(place, "\r\n", ' '));
}

void director_writer_init(struct director_writer *writer)
{
    *writer = (struct director_writer){.observer.chose = write_choice, .rules = g_string_new("")};
}

void director_writer_clear(struct director_writer *writer)
{
    g_string_free(writer->rules, true);
}

bool director_writer_save(const struct director_writer *writer, const struct report *report,
                          const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "-- For: mpisim run -n %d --scenario THIS-FILE PROGRAM\n%s\n",
                    report->ranks, writer->rules->str);
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        if (rules[diagnostic->rule].severity == SEVERITY_ERROR)
            g_string_append_printf(text, "expect { rule = \"%s\" }\n",
                                   rules[diagnostic->rule].name);
    }
    if (report_count(report, SEVERITY_ERROR) == 0 && !report->cut_short)
        g_string_append_printf(text, "expect { verdict = \"%s\" }\n", report_verdict(report));
    return file_write(path, text->str, text->len, error);
}
