#include "checker/schedule/timed_lines.h"

#include "core/common/hash.h"

#include <glib.h>
#include <string.h>

/* The numbers of a line past these count as the last of them. */
enum { NUMBER_LIMIT = 32 };

struct timed_lines {
    GHashTable *by_shape; /* to a bit for each number that comes from a clock */
};

struct line_parts {
    uint64_t shape;
    uint64_t numbers[NUMBER_LIMIT]; /* hashes of their text */
};

struct timed_lines *timed_lines_new(void)
{
    struct timed_lines *timed = g_new(struct timed_lines, 1);
    timed->by_shape = g_hash_table_new(NULL, NULL);
    return timed;
}

void timed_lines_free(struct timed_lines *timed)
{
    if (timed)
        g_hash_table_unref(timed->by_shape);
    g_free(timed);
}

bool timed_lines_are_empty(const struct timed_lines *timed)
{
    return g_hash_table_size(timed->by_shape) == 0;
}

/* 0 if no number starts here. Fortran fills a field with stars when its number does not fit. */
static size_t number_length(const char *at, const char *end)
{
    static const char *const words[] = {"infinity", "inf", "nan"};
    const char *start = at;
    at += *at == '-' || *at == '+';
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        size_t length = strlen(words[i]);
        if ((size_t)(end - at) >= length && g_ascii_strncasecmp(at, words[i], length) == 0)
            return (size_t)(at + length - start);
    }
    const char *digits = at;
    while (at < end && (g_ascii_isdigit(*at) || *at == '.' || *at == '*' ||
                        (at > digits && end - at > 2 && g_ascii_tolower(*at) == 'e' &&
                         (at[1] == '-' || at[1] == '+'))))
        at += g_ascii_isalpha(*at) ? 2 : 1;
    return at > digits ? (size_t)(at - start) : 0;
}

static struct line_parts split(const char *at, const char *end)
{
    struct line_parts parts = {0};
    for (int count = 0; at < end;) {
        size_t length = number_length(at, end);
        if (length > 0) {
            uint64_t *number = &parts.numbers[MIN(count, NUMBER_LIMIT - 1)];
            *number = XXH64(at, length, *number);
            count++;
        }
        if (!g_ascii_isspace(*at))
            parts.shape = parts.shape * 1099511628211 + (length > 0 ? '0' : (unsigned char)*at);
        at += MAX(length, 1);
    }
    return parts;
}

static uint32_t timed_numbers(const struct timed_lines *timed, uint64_t shape)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(timed->by_shape, GSIZE_TO_POINTER(shape)));
}

void timed_lines_learn(struct timed_lines *timed, const char *text, const char *other)
{
    while (*text && *other) {
        const char *end = strchrnul(text, '\n'), *other_end = strchrnul(other, '\n');
        struct line_parts mine = split(text, end), theirs = split(other, other_end);
        uint32_t differing = mine.shape == theirs.shape ? 0 : UINT32_MAX;
        for (int i = 0; i < NUMBER_LIMIT; i++)
            differing |= (uint32_t)(mine.numbers[i] != theirs.numbers[i]) << i;
        if (differing)
            g_hash_table_insert(timed->by_shape, GSIZE_TO_POINTER(mine.shape),
                                GUINT_TO_POINTER(differing | timed_numbers(timed, mine.shape)));
        text = end + (*end != '\0');
        other = other_end + (*other_end != '\0');
    }
}

const char *timed_lines_digest(const struct timed_lines *timed, const char *text, const char *end,
                               uint64_t *digest)
{
    for (const char *line_end; (line_end = memchr(text, '\n', (size_t)(end - text)));
         text = line_end + 1) {
        struct line_parts parts = split(text, line_end);
        uint32_t left_out = timed_numbers(timed, parts.shape);
        for (int i = 0; i < NUMBER_LIMIT; i++)
            parts.numbers[i] *= !(left_out >> i & 1);
        *digest = left_out ? XXH64(&parts, sizeof parts, *digest)
                           : XXH64(text, (size_t)(line_end - text), *digest);
    }
    return text;
}
