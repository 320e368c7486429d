#include "tools/cli/line_prefix.h"

#include <unistd.h>

struct line_prefix {
    struct output_sink sink;
    const char *pattern;
    struct output_sink *next;
    GHashTable *open_lines; /* the streams whose last line has not ended */
};

static void write_prefix(const struct line_prefix *prefix, const struct process *process,
                         int stream)
{
    g_autoptr(GString) text = g_string_new(prefix->pattern);
    g_string_replace(text, "%r", DECIMAL(process->rank), 0);
    g_string_replace(text, "%s", stream == STDERR_FILENO ? "stderr" : "stdout", 0);
    prefix->next->write(prefix->next, process, stream, text->str, text->len);
}

static void write_lines(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    const struct line_prefix *prefix = CONTAINER_OF(sink, struct line_prefix, sink);
    void *key = GINT_TO_POINTER(2 * process->id + stream);
    for (const char *end = data + bytes; data < end;) {
        const char *newline = memchr(data, '\n', (size_t)(end - data));
        const char *after = newline ? newline + 1 : end;
        if (!g_hash_table_remove(prefix->open_lines, key))
            write_prefix(prefix, process, stream);
        prefix->next->write(prefix->next, process, stream, data, (size_t)(after - data));
        if (!newline)
            g_hash_table_add(prefix->open_lines, key);
        data = after;
    }
}

struct output_sink *line_prefix_new(const char *pattern, struct output_sink *next)
{
    struct line_prefix *prefix = g_new(struct line_prefix, 1);
    *prefix = (struct line_prefix){{write_lines}, pattern, next, g_hash_table_new(NULL, NULL)};
    return &prefix->sink;
}

void line_prefix_free(struct output_sink *sink)
{
    if (!sink)
        return;
    struct line_prefix *prefix = CONTAINER_OF(sink, struct line_prefix, sink);
    g_hash_table_unref(prefix->open_lines);
    g_free(prefix);
}
