#include "checker/symbols/source.h"

#include "core/system/files.h"

enum { SOURCE_LIMIT_MEBIBYTES = 64 };

static GPtrArray *read_lines(const char *path)
{
    GPtrArray *lines = g_ptr_array_new();
    char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                     ? file_read_text(path, SOURCE_LIMIT_MEBIBYTES, NULL)
                     : NULL;
    for (char *rest = text; rest && *rest;)
        g_ptr_array_add(lines, strsep(&rest, "\n"));
    if (lines->len == 0)
        g_free(text);
    return lines;
}

const GPtrArray *source_lines(const char *path)
{
    static GHashTable *files;
    if (!files)
        files = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(files, path))
        g_hash_table_insert(files, (void *)path, read_lines(path));
    return g_hash_table_lookup(files, path);
}

const char *source_line(const struct frame *frame)
{
    if (!frame->line)
        return NULL;
    const GPtrArray *lines = source_lines(frame->path);
    return (guint)frame->line <= lines->len ? lines->pdata[frame->line - 1] : NULL;
}
