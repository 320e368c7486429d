/* files.h: reading the files that users write, and writing the files that they ask for. */
#ifndef MPISIM_FILES_H
#define MPISIM_FILES_H

#include "core/common/base.h"

#include <glib.h>

enum { FILE_MEBIBYTE = 1 << 20 };

/* Sets `error` to a message for the user, and returns false. */
bool refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a mistake in a file: the message starts with its name and the line. */
bool refuse_at(GError **error, const char *path, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Returns a file's bytes, followed by a NUL. Refuses one of more than `limit_mebibytes`, without
 * reading the rest. The file counts as an input from then on. An error names the file. */
GString *file_read(const char *path, int limit_mebibytes, GError **error);

/* The same for text, which the caller frees. It has no byte-order mark and no NUL, UTF-16 has
 * become UTF-8, and every line ends in a single line feed. */
char *file_read_text(const char *path, int limit_mebibytes, GError **error);

/* Marks a file as an input, if it exists, so that nothing is written over it under any name. */
void file_protect(const char *path);

/* Whether file_write is likely to succeed. Ask before long work. */
bool file_check_writable(const char *path, GError **error);

/* Writes a file whole or not at all, and never over an input. "-" is standard output. */
bool file_write(const char *path, const char *data, size_t bytes, GError **error);

/* Removes a file, or a folder with all that is in it. Links are not followed. */
bool file_remove_tree(const char *path);

#endif
