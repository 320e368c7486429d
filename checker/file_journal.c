#include "checker/file_journal.h"

#include "core/files/files.h"
#include "core/world/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define CANNOT_COPY "cannot keep a copy of %s between runs: %s"

/* A file as it was before the run. */
struct original {
    bool existed;
    struct stat status;
    off_t saved_at; /* in the archive */
};

struct file_journal {
    struct observer observer;
    int lock;
    int archive;           /* an unnamed temporary file */
    GHashTable *originals; /* by path */
};

/* Appends `bytes` of one file, from `start` on, to another. */
static bool copy_bytes(int to, int from, off_t start, off_t bytes)
{
    for (off_t at = start; at < start + bytes;) {
        errno = EIO;
        if (sendfile(to, from, &at, (size_t)(start + bytes - at)) <= 0 && errno != EINTR)
            return false;
    }
    return true;
}

static bool save_contents(struct file_journal *journal, const char *path, struct original *original)
{
    if (journal->archive < 0) {
        g_autofree char *name = NULL;
        journal->archive = g_file_open_tmp("mpisim-files-XXXXXX", &name, NULL);
        if (journal->archive < 0)
            return false;
        unlink(name);
    }
    original->saved_at = lseek(journal->archive, 0, SEEK_CUR);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool copied = copy_bytes(journal->archive, file, 0, original->status.st_size);
    close(file);
    return copied;
}

static bool save(struct file_journal *journal, const char *path)
{
    struct original original = {0};
    original.existed = lstat(path, &original.status) == 0;
    if (original.existed && !S_ISREG(original.status.st_mode))
        return true;
    if (original.existed && !save_contents(journal, path, &original))
        return false;
    g_hash_table_insert(journal->originals, g_strdup(path), g_memdup2(&original, sizeof original));
    return true;
}

static void started(struct observer *observer, struct operation *operation)
{
    struct file_journal *journal = CONTAINER_OF(observer, struct file_journal, observer);
    if (!file_is_turn(operation))
        return;
    if (journal->lock < 0) {
        journal->lock = open(".", O_RDONLY | O_CLOEXEC);
        if (journal->lock < 0 || TEMP_FAILURE_RETRY(flock(journal->lock, LOCK_EX)) != 0)
            world_stop(observer->world, WORLD_FAILED, "cannot lock the working folder: %s",
                       g_strerror(errno));
    }
    const char *path = file_changed_by(operation);
    if (path && !g_hash_table_contains(journal->originals, path) && !save(journal, path))
        world_stop(observer->world, WORLD_FAILED, CANNOT_COPY, path, g_strerror(errno));
}

struct file_journal *file_journal_new(void)
{
    struct file_journal *journal = g_new(struct file_journal, 1);
    *journal = (struct file_journal){
        .observer.started = started,
        .lock = -1,
        .archive = -1,
        .originals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return journal;
}

struct observer *file_journal_observer(struct file_journal *journal)
{
    return &journal->observer;
}

static GList *sorted_paths(const struct file_journal *journal)
{
    return g_list_sort(g_hash_table_get_keys(journal->originals), (GCompareFunc)g_strcmp0);
}

void file_journal_free(struct file_journal *journal)
{
    if (!journal)
        return;
    if (journal->archive >= 0)
        close(journal->archive);
    /* A process that was forked meanwhile shares the lock, so closing would not be enough. */
    if (journal->lock >= 0) {
        flock(journal->lock, LOCK_UN);
        close(journal->lock);
    }
    g_hash_table_unref(journal->originals);
    g_free(journal);
}

struct file_journal *file_journal_mirror(const struct file_journal *journal, GError **error)
{
    struct file_journal *mirror = file_journal_new();
    g_autoptr(GList) paths = sorted_paths(journal);
    for (const GList *each = paths; each; each = each->next) {
        if (!save(mirror, each->data)) {
            refuse(error, CANNOT_COPY, (const char *)each->data, g_strerror(errno));
            file_journal_free(mirror);
            return NULL;
        }
    }
    return mirror;
}

/* In place, so that links to the file, and its owner, stay. */
static bool restore(const struct file_journal *journal, const char *path,
                    const struct original *original)
{
    const struct stat *status = &original->status;
    if (!original->existed)
        return unlink(path) == 0 || access(path, F_OK) != 0;
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, status->st_mode & ALLPERMS);
    if (file < 0)
        return errno == EACCES || errno == EROFS; /* then the run could not write it either */
    bool restored = copy_bytes(file, journal->archive, original->saved_at, status->st_size) &&
                    ftruncate(file, status->st_size) == 0;
    fchmod(file, status->st_mode & ALLPERMS);
    futimens(file, (struct timespec[]){status->st_atim, status->st_mtim});
    return close(file) == 0 && restored;
}

bool file_journal_roll_back(struct file_journal *journal, GError **error)
{
    g_autoptr(GList) paths = sorted_paths(journal);
    bool whole = true;
    for (const GList *each = paths; each; each = each->next) {
        const char *path = each->data;
        if (!restore(journal, path, g_hash_table_lookup(journal->originals, path)) && whole)
            whole = refuse(error, "cannot restore %s after a run: %s", path, g_strerror(errno));
    }
    file_journal_free(journal);
    return whole;
}
