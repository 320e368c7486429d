/* store.h: the temporary folder that holds what runs write, and what a real run overwrote. */
#ifndef MPISIM_STORE_H
#define MPISIM_STORE_H

#include "core/system/scratch.h"

#include <sys/stat.h>

/* All zeros is an empty one. The folder is made when it is first needed. */
struct store {
    struct scratch scratch;
    uint64_t names;
    enum { MAPPINGS_UNTRIED, MAPPINGS_TIMED, MAPPINGS_UNTIMED } mappings;
};

/* An unused path in the folder, which the caller frees; or NULL, with errno set. */
char *store_name(struct store *store);
void store_close(struct store *store);

/* Whether that is the path, without links, of such a folder. */
bool store_is_at(const char *path);

/* The path at which a whole copy of that file, as it is now, may wait for a later run; or NULL.
 * The caller frees it. */
char *store_spare_name(const struct store *store, const char *source);

/* Copies a program for as long as the store lasts, so that a report can find its lines. It lies at
 * `path` below the folder that is returned, which depends only on its contents. Or NULL. */
char *store_keep_program(struct store *store, const char *file, const char *path);

/* Whether a write to a mapping sets a file's time of change. On tmpfs it need not. */
bool store_times_mappings(struct store *store);

bool store_same_contents(const char *one, const char *other);

/* Copies the bytes from `start` to `end` of the file at `from` into `to`, at the offset `at`.
 * Holes are passed over. On failure errno says why. */
bool store_copy(int to, off_t at, const char *from, off_t start, off_t end);

/* Gives a file the owner, if that is allowed, the permissions and the times of `status`. */
void store_imitate(const char *path, const struct stat *status);

/* A key that is the same for all names of a file. The caller frees it. */
char *store_identity(const struct stat *status);

static inline bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

#endif
