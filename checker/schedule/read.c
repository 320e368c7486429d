/* read.c: a schedule from text. */
#include "checker/schedule/schedule.h"
#include "checker/schedule/words.h"
#include "core/system/files.h"

#include <string.h>

enum { SCHEDULE_LIMIT_MEBIBYTES = 512, ANSWER_LIMIT = 30000000, WORD_LIMIT = 64 };

struct schedule_reader {
    const char *path;
    int line;
    const char *at;
    struct schedule *schedule;
    GByteArray *input;
    GError **error;
};

static G_GNUC_PRINTF(2, 3) bool mistake(struct schedule_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return refuse_at(reader->error, reader->path, reader->line, "%s", cause);
}

static bool at_line_end(struct schedule_reader *reader)
{
    reader->at += strspn(reader->at, " \t");
    return strchr("#\n", *reader->at);
}

static size_t word_length(struct schedule_reader *reader)
{
    return at_line_end(reader) ? 0 : strcspn(reader->at, " \t\n#:");
}

static bool expected(struct schedule_reader *reader, const char *what)
{
    if (at_line_end(reader))
        return mistake(reader, "expected %s, but the line ends", what);
    g_autofree char *word = g_strndup(reader->at, CLAMP(word_length(reader), 1, WORD_LIMIT));
    g_autofree char *shown = g_strescape(word, NULL);
    return mistake(reader, "expected %s, but found \"%s\"", what, shown);
}

static bool take_word(struct schedule_reader *reader, const char *word)
{
    size_t length = word_length(reader);
    if (length != strlen(word) || g_ascii_strncasecmp(reader->at, word, length) != 0)
        return false;
    reader->at += length;
    return true;
}

static bool take_mark(struct schedule_reader *reader, char mark)
{
    if (at_line_end(reader) || *reader->at != mark)
        return false;
    reader->at++;
    return true;
}

static bool read_wide(struct schedule_reader *reader, uint64_t least, uint64_t most,
                      uint64_t *number)
{
    size_t length = at_line_end(reader) ? 0 : strspn(reader->at, "0123456789");
    g_autofree char *digits = g_strndup(reader->at, MIN(length, WORD_LIMIT));
    if (!g_ascii_string_to_unsigned(digits, 10, least, most, number, NULL)) {
        g_autofree char *what = g_strdup_printf(
            "a number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT, least, most);
        return expected(reader, what);
    }
    reader->at += length;
    return true;
}

static bool read_count(struct schedule_reader *reader, uint32_t least, uint32_t *count)
{
    uint64_t wide = 0;
    bool read = read_wide(reader, least, UINT32_MAX, &wide);
    *count = (uint32_t)wide;
    return read;
}

static bool read_int(struct schedule_reader *reader, int least, int *number)
{
    uint64_t wide = 0;
    bool read = read_wide(reader, (uint64_t)least, INT_MAX, &wide);
    *number = (int)wide;
    return read;
}

/* A word, or text in double quotes with C's escapes. */
static bool read_text(struct schedule_reader *reader, char **text)
{
    if (at_line_end(reader))
        return expected(reader, "a value");
    bool quoted = take_mark(reader, '"');
    const char *end = reader->at;
    while (!strchr(quoted ? "\"\n" : " \t\n", *end))
        end += quoted && end[0] == '\\' && !strchr("\n", end[1]) ? 2 : 1;
    if (quoted && *end != '"')
        return mistake(reader, "the closing quote is missing");
    g_autofree char *raw = g_strndup(reader->at, (size_t)(end - reader->at));
    g_free(*text);
    *text = quoted ? g_strcompress(raw) : g_steal_pointer(&raw);
    reader->at = end + quoted;
    return true;
}

static bool read_item(struct schedule_reader *reader, GPtrArray *list)
{
    char *text = NULL;
    if (!read_text(reader, &text))
        return false;
    g_ptr_array_add(list, text);
    return true;
}

static bool read_input(struct schedule_reader *reader, bool encoded)
{
    g_autofree char *text = NULL;
    if (!read_text(reader, &text))
        return false;
    size_t bytes = strlen(text);
    if (encoded && bytes > 1)
        g_base64_decode_inplace(text, &bytes);
    g_byte_array_append(reader->input, (const guint8 *)text, (guint)bytes);
    return true;
}

static bool read_thread(struct schedule_reader *reader, struct answer *answer)
{
    if (take_word(reader, "job") && !read_int(reader, 0, &answer->job))
        return false;
    if (!take_word(reader, "rank"))
        return expected(reader, "a setting, or a choice that begins with \"rank\"");
    if (!read_int(reader, 0, &answer->rank))
        return false;
    if (answer->job == 0 && answer->rank >= reader->schedule->ranks)
        return mistake(reader, "there is no rank %d among the %d that the lines above declare",
                       answer->rank, reader->schedule->ranks);
    return !take_word(reader, "thread") || read_int(reader, 0, &answer->thread);
}

static bool read_name(struct schedule_reader *reader, struct answer *answer)
{
    size_t length = word_length(reader);
    if (length == 0 || length > WORD_LIMIT || !g_ascii_isalpha(*reader->at))
        return expected(reader, "the name of an MPI call");
    g_autofree char *call = g_strndup(reader->at, length);
    answer->name = (struct ordinal){.call = g_intern_string(call), .attempt = 1};
    reader->at += length;
    if (!read_count(reader, 1, &answer->name.nth))
        return false;

    if (take_word(reader, "try") && !read_count(reader, 1, &answer->name.attempt))
        return false;
    answer->last_attempt = answer->name.attempt;
    if (take_mark(reader, '-') && !read_count(reader, answer->name.attempt, &answer->last_attempt))
        return false;
    return !take_word(reader, "part") || read_count(reader, 0, &answer->part);
}

static bool read_kind(struct schedule_reader *reader, struct answer *answer)
{
    while (answer->kind < CHOICE_KINDS && !take_word(reader, choice_words[answer->kind].name))
        answer->kind++;
    if (answer->kind == CHOICE_KINDS)
        return expected(reader, "a kind of choice, such as \"match\"");

    const struct choice_words *words = &choice_words[answer->kind];
    return answer->part == 0 || words->has_parts ||
           mistake(reader, "a \"%s\" choice has no parts", words->name);
}

static bool read_value(struct schedule_reader *reader, struct answer *answer)
{
    const struct choice_words *words = &choice_words[answer->kind];
    if (words->yes_or_no) {
        answer->value = take_word(reader, "yes");
        return answer->value || take_word(reader, "no") || expected(reader, "\"yes\" or \"no\"");
    }
    answer->value = CHOICE_NONE;
    return (words->may_be_none && take_word(reader, "none")) || read_int(reader, 0, &answer->value);
}

static bool read_answer(struct schedule_reader *reader)
{
    struct answer answer = {.line = reader->line};
    if (!read_thread(reader, &answer) || !read_name(reader, &answer))
        return false;
    if (!take_mark(reader, ':'))
        return expected(reader, "a colon");
    if (!read_kind(reader, &answer))
        return false;
    /* Further values are for the next calls of that name. */
    do {
        if (reader->schedule->answers->len == ANSWER_LIMIT)
            return mistake(reader, "a schedule may have up to %d choices", ANSWER_LIMIT);
        if (!read_value(reader, &answer))
            return false;
        g_array_append_val(reader->schedule->answers, answer);
    } while (!at_line_end(reader) && answer.last_attempt == 1 && answer.name.nth++ < UINT32_MAX);
    return true;
}

static bool read_ranks(struct schedule_reader *reader)
{
    int *ranks = &reader->schedule->ranks, earlier = *ranks;
    if (!read_int(reader, 1, ranks))
        return false;
    if (earlier != 0 && *ranks != earlier)
        return mistake(reader, "an earlier line declares %d ranks", earlier);
    return *ranks <= WORLD_PROCESS_LIMIT ||
           mistake(reader, "a run may have at most %d ranks", WORLD_PROCESS_LIMIT);
}

static bool read_statement(struct schedule_reader *reader)
{
    struct schedule *schedule = reader->schedule;
    const struct {
        const char *key;
        char **value;
    } texts[] = {{"directory", &schedule->directory},
                 {"origin", &schedule->origin},
                 {"program-digest", &schedule->program_digest},
                 {"output-digest", &schedule->output_digest},
                 {"calls-digest", &schedule->calls_digest},
                 {"finding", &schedule->finding},
                 {"seal", &schedule->seal},
                 {"recorded", &schedule->recorded}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (take_word(reader, texts[i].key))
            return read_text(reader, texts[i].value);

    bool has_program = schedule->command->len > 0;
    if (take_word(reader, "program"))
        return has_program ? mistake(reader, "a schedule has one program")
                           : read_item(reader, schedule->command);
    if (take_word(reader, "argument"))
        return has_program ? read_item(reader, schedule->command)
                           : mistake(reader, "the program comes before its arguments");
    if (take_word(reader, "option"))
        return read_item(reader, schedule->options);
    if (take_word(reader, "ranks"))
        return read_ranks(reader);
    if (take_word(reader, "input-too-long"))
        return schedule->lacks_input = true;
    if (take_word(reader, "input"))
        return read_input(reader, false);
    if (take_word(reader, "input-base64"))
        return read_input(reader, true);
    if (take_word(reader, "seed")) {
        schedule->seeded = true;
        return read_wide(reader, 0, UINT64_MAX, &schedule->seed);
    }
    return read_answer(reader);
}

static bool read_version(struct schedule_reader *reader)
{
    int *version = &reader->schedule->version;
    if (!take_word(reader, "mpisim") || !take_word(reader, "schedule"))
        return mistake(reader, "this is not a schedule, which begins with \"mpisim schedule %d\"",
                       SCHEDULE_VERSION);
    return read_int(reader, 1, version) &&
           (*version <= SCHEDULE_VERSION ||
            mistake(reader, "this schedule is of version %d, but this mpisim reads only up to %d",
                    *version, SCHEDULE_VERSION));
}

static bool read_lines(struct schedule_reader *reader)
{
    bool (*read)(struct schedule_reader *) = read_version;
    while (*reader->at) {
        reader->line++;
        if (!at_line_end(reader)) {
            if (!read(reader) || !(at_line_end(reader) || expected(reader, "the end of the line")))
                return false;
            read = read_statement;
        }
        reader->at = strchrnul(reader->at, '\n');
        reader->at += *reader->at == '\n';
    }
    reader->line = MAX(reader->line, 1);
    if (read == read_version)
        return read_version(reader);
    if (reader->schedule->command->len == 0 || reader->schedule->ranks == 0)
        return mistake(reader, "the schedule ends without naming both its program and its ranks");
    return true;
}

static bool check_once_each(struct schedule_reader *reader)
{
    g_autoptr(GArray) sorted = answers_sorted(reader->schedule->answers);
    for (guint i = 1; i < sorted->len; i++) {
        const struct answer *a = answers_at(sorted, i - 1);
        const struct answer *b = answers_at(sorted, i);
        if (answer_same_choice(a, b) && b->name.attempt <= a->last_attempt) {
            reader->line = MAX(a->line, b->line);
            return mistake(reader, "line %d answers this choice too", MIN(a->line, b->line));
        }
    }
    return true;
}

struct former_defaults schedule_defaults(int version)
{
    bool is_first = version == 1;
    return (struct former_defaults){.real_clocks = is_first,
                                    .meets_once = is_first,
                                    .probe_completes_send = is_first,
                                    .collectives_bypass_links = is_first,
                                    .looks_are_progress = is_first,
                                    .never_holds_senders = is_first};
}

struct schedule *schedule_parse(const char *text, const char *path, GError **error)
{
    struct schedule_reader reader = {.path = path,
                                     .at = text,
                                     .schedule = schedule_new(),
                                     .input = g_byte_array_new(),
                                     .error = error};
    bool sound = read_lines(&reader) && check_once_each(&reader);
    for (guint i = 0; reader.schedule->recorded && i < reader.schedule->answers->len; i++)
        answers_at(reader.schedule->answers, i)->recorded = true;
    reader.schedule->input = g_byte_array_free_to_bytes(reader.input);
    if (!sound)
        g_clear_pointer(&reader.schedule, schedule_free);
    return reader.schedule;
}

struct schedule *schedule_read(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, SCHEDULE_LIMIT_MEBIBYTES, error);
    return text ? schedule_parse(text, path, error) : NULL;
}
