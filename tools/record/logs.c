#include "tools/record/logs.h"

#include "core/system/files.h"

#include <glib/gstdio.h>
#include <string.h>

const char *const recorded_call_names[RECORDED_CALLS] = {RECORDED_CALL_NAMES};

static GPtrArray *list_logs(const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_pattern_match_simple("rank-*-??????" LOG_SUFFIX, name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

bool logs_exist(const char *folder)
{
    g_autoptr(GPtrArray) paths = list_logs(folder, NULL);
    return paths->len > 0;
}

void logs_remove(const char *folder)
{
    g_autoptr(GPtrArray) paths = list_logs(folder, NULL);
    for (guint i = 0; i < paths->len; i++)
        g_unlink(paths->pdata[i]);
    g_rmdir(folder);
}

static void log_free(void *pointer)
{
    struct log *log = pointer;
    g_free(log->path);
    g_clear_pointer(&log->file, g_mapped_file_unref);
    g_free(log->directory);
    g_strfreev(log->command);
    g_free(log);
}

static bool is_sound(const struct log_header *header, size_t bytes)
{
    const char *text = (const char *)(header + 1);
    return header->rank >= 0 && header->rank < header->ranks &&
           memchr(header->library, '\0', sizeof header->library) && header->notes_offset <= bytes &&
           header->notes_offset % _Alignof(struct note) == 0 && header->text_bytes > 0 &&
           sizeof *header + header->text_bytes <= header->notes_offset &&
           text[header->text_bytes - 1] == '\0' && strlen(text) + 1 < header->text_bytes;
}

static void read_command(struct log *log)
{
    const char *text = (const char *)(log->header + 1), *end = text + log->header->text_bytes;
    log->directory = g_strdup(text);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    while ((text += strlen(text) + 1) < end)
        g_strv_builder_add(words, text);
    log->command = g_strv_builder_end(words);
}

static bool log_read(struct log *log, GError **error)
{
    file_protect(log->path);
    log->file = g_mapped_file_new(log->path, false, error);
    if (!log->file)
        return false;
    size_t bytes = g_mapped_file_get_length(log->file);
    const char *contents = g_mapped_file_get_contents(log->file);
    const struct log_header *header = log->header = (const void *)contents;
    if (bytes < sizeof *header || memcmp(header->magic, LOG_MAGIC, sizeof LOG_MAGIC) != 0)
        return refuse(error, "%s is not the log of a rank", log->path);
    if (header->version != LOG_VERSION || header->calls_digest != RECORDED_CALLS_DIGEST)
        return refuse(error, "%s was written by another version of mpisim", log->path);
    if (!is_sound(header, bytes))
        return refuse(error, "%s is damaged", log->path);
    read_command(log);
    log->notes = (const void *)(contents + header->notes_offset);
    log->note_count = (bytes - header->notes_offset) / sizeof *log->notes;
    return true;
}

static int compare_ranks(const void *a, const void *b)
{
    return (*(struct log *const *)a)->header->rank - (*(struct log *const *)b)->header->rank;
}

static bool check_one_job(const GPtrArray *logs, const char *folder, GError **error)
{
    if (logs->len == 0)
        return refuse(error, "%s has no logs", folder);
    for (guint i = 1; i < logs->len; i++) {
        const struct log *before = logs->pdata[i - 1], *log = logs->pdata[i];
        if (log->header->rank == before->header->rank ||
            log->header->ranks != before->header->ranks)
            return refuse(error, "the logs are of several MPI jobs; record one launch at a time");
    }
    return true;
}

GPtrArray *logs_read(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = list_logs(folder, error);
    if (*error)
        return NULL;
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(log_free);
    for (guint i = 0; i < paths->len; i++) {
        struct log *log = g_new0(struct log, 1);
        log->path = g_strdup(paths->pdata[i]);
        g_ptr_array_add(logs, log);
        if (!log_read(log, error))
            return NULL;
    }
    g_ptr_array_sort(logs, compare_ranks);
    return check_one_job(logs, folder, error) ? g_steal_pointer(&logs) : NULL;
}
