/* write.c: a schedule as text. */
#include "checker/schedule/schedule.h"
#include "checker/schedule/words.h"
#include "checker/symbols/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { COMMENT_COLUMN = 48, INPUT_LINE_BYTES = 4096 };

const struct choice_words choice_words[CHOICE_KINDS] = {
    [CHOICE_MATCH] = {"match", .may_be_none = true},
    [CHOICE_BUFFER] = {"buffer", .yes_or_no = true},
    [CHOICE_SYNC] = {"synchronise", .yes_or_no = true},
    [CHOICE_ANY] = {"complete", .may_be_none = true},
    [CHOICE_READY] = {"ready", .yes_or_no = true, .has_parts = true},
    [CHOICE_WITHHOLD] = {"withhold", .yes_or_no = true, .has_parts = true},
    [CHOICE_CANCEL] = {"cancel", .yes_or_no = true, .has_parts = true},
    [CHOICE_START] = {"start", .has_parts = true},
    [CHOICE_TURN] = {"turn"},
    [CHOICE_EARLY] = {"early", .yes_or_no = true},
    [CHOICE_CLOCK] = {"gain"},
    [CHOICE_TASK] = {"undeferred", .yes_or_no = true},
    [CHOICE_FURTHER] = {"further"},
};

static char *put_text(char *to, const char *text)
{
    return mempcpy(to, text, strlen(text));
}

/* Not printf, since a record has millions of lines. */
static char *put_number(char *to, const char *before, int64_t number)
{
    to = put_text(to, before);
    *to = '-';
    return digits_write(to + (number < 0), (uint64_t)llabs(number), 10);
}

static char *put_value(char *to, const struct choice_words *words, int value)
{
    if (words->yes_or_no)
        return value ? put_text(to, " yes") : put_text(to, " no");
    return value == CHOICE_NONE ? put_text(to, " none") : put_number(to, " ", value);
}

void answers_format(const struct answer *first, const int *values, size_t count, GString *text)
{
    enum { MOST_OTHER_FIELDS = 12 };
    size_t start = text->len, call_bytes = strlen(first->name.call);
    g_string_set_size(text, start + call_bytes + (MOST_OTHER_FIELDS + count) * DECIMAL_BYTES);
    char *to = text->str + start;
    if (first->job > 0)
        to = put_text(put_number(to, "job ", first->job), " ");
    to = put_number(to, "rank ", first->rank);
    if (first->thread > 0)
        to = put_number(to, " thread ", first->thread);
    to = put_number(mempcpy(put_text(to, " "), first->name.call, call_bytes), " ", first->name.nth);
    if (first->last_attempt > 1)
        to = put_number(to, " try ", first->name.attempt);
    if (first->last_attempt > first->name.attempt)
        to = put_number(to, "-", first->last_attempt);
    if (first->part > 0)
        to = put_number(to, " part ", first->part);

    const struct choice_words *words = &choice_words[first->kind];
    to = put_text(put_text(to, ": "), words->name);
    for (size_t i = 0; i < count; i++)
        to = put_value(to, words, values[i]);
    g_string_truncate(text, (size_t)(to - text->str));
}

void answer_format(const struct answer *answer, GString *text)
{
    answers_format(answer, &answer->value, 1, text);
}

static void write_answer(GString *text, const struct answer *answer)
{
    size_t start = text->len;
    answer_format(answer, text);
    const struct frame *frame = symbols_frame(answer->site);
    if (frame->line > 0) {
        g_autofree char *file = g_path_get_basename(frame->file);
        g_autofree char *escaped = g_strescape(file, NULL);
        int padding = (int)larger(COMMENT_COLUMN - (int64_t)(text->len - start), 1);
        g_string_append_printf(text, "%*s# %s:%d", padding, "", escaped, frame->line);
    }
    g_string_append_c(text, '\n');
}

static void write_quoted(GString *text, const char *key, const char *value)
{
    if (!value)
        return;
    /* Text in any language stays readable. */
    char kept[UCHAR_MAX + 1] = {0};
    for (int i = 0; i <= SCHAR_MAX && (i > 0 || g_utf8_validate(value, -1, NULL)); i++)
        kept[i] = (char)(SCHAR_MIN + i);
    g_autofree char *escaped = g_strescape(value, kept);
    g_string_append_printf(text, "%s \"%s\"\n", key, escaped);
}

static void write_input(GString *text, GBytes *input)
{
    size_t left = 0;
    const char *data = input ? g_bytes_get_data(input, &left) : NULL;
    while (left > 0) {
        size_t bytes = MIN(left, INPUT_LINE_BYTES);
        const char *end = memchr(data, '\n', bytes);
        bool binary = memchr(data, '\0', bytes);
        if (end && !binary)
            bytes = (size_t)(end - data) + 1;
        g_autofree char *line =
            binary ? g_base64_encode((const guchar *)data, bytes) : g_strndup(data, bytes);
        write_quoted(text, binary ? "input-base64" : "input", line);
        data += bytes;
        left -= bytes;
    }
}

GString *schedule_format(const struct schedule *schedule)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "mpisim schedule %d\n", schedule->version);
    for (guint i = 0; i < schedule->command->len; i++)
        write_quoted(text, i == 0 ? "program" : "argument", schedule->command->pdata[i]);
    g_string_append_printf(text, "ranks %d\n", schedule->ranks);
    for (guint i = 0; i < schedule->options->len; i++)
        write_quoted(text, "option", schedule->options->pdata[i]);
    if (schedule->seeded)
        g_string_append_printf(text, "seed %" PRIu64 "\n", schedule->seed);
    write_quoted(text, "recorded", schedule->recorded);
    write_quoted(text, "directory", schedule->directory);
    write_quoted(text, "origin", schedule->origin);
    write_quoted(text, "program-digest", schedule->program_digest);
    write_quoted(text, "output-digest", schedule->output_digest);
    write_quoted(text, "calls-digest", schedule->calls_digest);
    write_quoted(text, "finding", schedule->finding);
    write_quoted(text, "seal", schedule->seal);
    if (schedule->lacks_input)
        g_string_append(text, "input-too-long\n");
    write_input(text, schedule->input);

    if (schedule->answers->len > 0)
        g_string_append_c(text, '\n');
    for (guint i = 0; i < schedule->answers->len; i++)
        write_answer(text, answers_at(schedule->answers, i));
    return text;
}
