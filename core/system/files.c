#include "core/system/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static GArray *inputs; /* struct stat */

bool refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("mpisim"), 0, format, arguments));
    va_end(arguments);
    return false;
}

bool refuse_at(GError **error, const char *path, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return refuse(error, "%s:%d: %s", path, line, cause);
}

static bool refuse_access(GError **error, const char *verb, const char *path, int cause)
{
    return refuse(error, "cannot %s %s: %s", verb, path, g_strerror(cause));
}

GString *file_read(const char *path, int limit_mebibytes, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    if (!file) {
        refuse_access(error, "read", path, errno);
        return NULL;
    }
    file_protect(path);

    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[BUFSIZ];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;) {
        g_string_append_len(bytes, block, (gssize)got);
        if (bytes->len > (size_t)limit_mebibytes * FILE_MEBIBYTE) {
            refuse(error, "%s: the file is larger than the limit of %d MiB", path, limit_mebibytes);
            return NULL;
        }
    }
    if (ferror(file)) {
        refuse_access(error, "read", path, errno);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

/* Leaves the bytes alone if they are not what their mark says. */
static void decode_byte_order_mark(GString *text)
{
    if (g_str_has_prefix(text->str, "\xEF\xBB\xBF")) {
        g_string_erase(text, 0, 3);
    } else if (g_str_has_prefix(text->str, "\xFF\xFE") || g_str_has_prefix(text->str, "\xFE\xFF")) {
        gsize bytes;
        g_autofree char *decoded =
            g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, &bytes, NULL);
        if (decoded)
            g_string_append_len(g_string_truncate(text, 0), decoded, (gssize)bytes);
    }
}

char *file_read_text(const char *path, int limit_mebibytes, GError **error)
{
    g_autoptr(GString) text = file_read(path, limit_mebibytes, error);
    if (!text)
        return NULL;
    decode_byte_order_mark(text);

    size_t kept = 0, line = 1;
    for (size_t at = 0; at < text->len; at++) {
        char character = text->str[at];
        if (character == '\0') {
            refuse(error, "%s:%zu: this is not a text file: it has a NUL byte", path, line);
            return NULL;
        }
        if (character == '\r' && text->str[at + 1] == '\n')
            continue;
        text->str[kept] = (char)(character == '\r' ? '\n' : character);
        line += text->str[kept++] == '\n';
    }
    g_string_truncate(text, kept);
    if (kept > 0 && text->str[kept - 1] != '\n')
        g_string_append_c(text, '\n');
    return g_string_free(g_steal_pointer(&text), false);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_input(const struct stat *file)
{
    for (guint i = 0; inputs && i < inputs->len; i++)
        if (same_file(file, &g_array_index(inputs, struct stat, i)))
            return true;
    return false;
}

void file_protect(const char *path)
{
    struct stat file;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode) || is_input(&file))
        return;
    if (!inputs)
        inputs = g_array_new(false, false, sizeof file);
    g_array_append_val(inputs, file);
}

/* Our own stream that the path names, as /dev/stdout does, or NULL. */
static FILE *standard_stream(const char *path)
{
    if (strcmp(path, "-") == 0)
        return stdout;
    FILE *const streams[] = {stdout, stderr};
    struct stat file, stream;
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (stat(path, &file) == 0 && fstat(fileno(streams[i]), &stream) == 0 &&
            same_file(&file, &stream))
            return streams[i];
    return NULL;
}

bool file_check_writable(const char *path, GError **error)
{
    if (strcmp(path, "-") == 0)
        return true;
    if (!*path)
        return refuse(error, "the name of an output file is empty");

    struct stat file;
    if (stat(path, &file) != 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        return access(folder, W_OK) == 0 || refuse_access(error, "write", path, errno);
    }
    if (is_input(&file))
        return refuse(error, "will not write over %s, which is one of the inputs", path);
    if (S_ISDIR(file.st_mode))
        return refuse_access(error, "write", path, EISDIR);
    return access(path, W_OK) == 0 || refuse_access(error, "write", path, errno);
}

static bool write_stream(FILE *stream, const char *data, size_t bytes)
{
    return stream && fwrite(data, 1, bytes, stream) == bytes && fflush(stream) == 0;
}

bool file_write(const char *path, const char *data, size_t bytes, GError **error)
{
    if (!file_check_writable(path, error))
        return false;

    /* Streams, pipes and devices cannot be replaced by a rename. */
    FILE *standard = standard_stream(path);
    if (standard)
        return write_stream(standard, data, bytes) || refuse_access(error, "write", path, errno);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_autoptr(FILE) device = fopen(path, "we");
        return write_stream(device, data, bytes) || refuse_access(error, "write", path, errno);
    }

    g_autofree char *link_target = realpath(path, NULL);
    return g_file_set_contents_full(link_target ? link_target : path, data, (gssize)bytes,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

bool file_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    return nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}
