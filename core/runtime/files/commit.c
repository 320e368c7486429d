#include "core/runtime/files/commit.h"

#include "core/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool close_after(int file, bool succeeded)
{
    int cause = errno;
    if (close(file) != 0 && succeeded)
        return false;
    errno = cause;
    return succeeded;
}

static bool write_whole(int file, const struct node *node, off_t size)
{
    return file >= 0 && close_after(file, ftruncate(file, size) == 0 &&
                                              store_copy(file, 0, node->copy, 0, size));
}

static bool replace(const char *path, const struct node *node, const struct stat *status)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(folder, ".mpisim-XXXXXX", NULL);
    bool written = write_whole(mkostemp(temporary, O_CLOEXEC), node, status->st_size);
    if (written)
        store_imitate(temporary, status);
    if (written && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* After whatever the file has now, since others may append to it too. */
static bool append(const char *path, const struct node *node, off_t size)
{
    if (size == node->unfilled)
        return true;
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && close_after(file, store_copy(file, lseek(file, 0, SEEK_END), node->copy,
                                                     node->unfilled, size));
}

/* Many programs open their input for writing. On tmpfs, a store to a mapping leaves no time. */
static bool is_unchanged(const char *path, const struct node *node, const struct stat *status,
                         const struct stat *real)
{
    if (node->is_rewritten || !same_time(status->st_mtim, node->copied_time))
        return false;
    return !same_time(real->st_mtim, node->copied_time) || store_same_contents(path, node->copy);
}

/* Writes only the blocks that differ, so that no end of it loses what the run left alone. */
static bool patch(const char *path, const struct node *node, off_t size)
{
    enum { BLOCK_BYTES = 1 << 16 };
    char old[BLOCK_BYTES], new[BLOCK_BYTES];
    int file = open(path, O_RDWR | O_CLOEXEC), copy = open(node->copy, O_RDONLY | O_CLOEXEC);
    if (file < 0 && errno == EACCES)
        file = open(path, O_WRONLY | O_CLOEXEC);
    bool patched = file >= 0 && copy >= 0 && ftruncate(file, size) == 0;
    for (off_t at = 0; patched && at < size; at += BLOCK_BYTES) {
        ssize_t bytes = pread(copy, new, sizeof new, at);
        if (pread(file, old, sizeof old, at) == bytes && bytes > 0 &&
            memcmp(old, new, (size_t)bytes) == 0)
            continue;
        errno = ENOSPC; /* if only a part is written */
        patched = bytes > 0 && pwrite(file, new, (size_t)bytes, at) == bytes;
    }
    close_after(copy, false);
    return close_after(file, patched);
}

static bool alter_contents(const char *path, const struct node *node, const struct stat *status)
{
    struct stat real;
    if (stat(path, &real) != 0)
        return false;
    if (node->unfilled > 0)
        return append(path, node, status->st_size);
    if (is_unchanged(path, node, status, &real))
        return true;
    if (real.st_nlink == 1 && real.st_uid == status->st_uid && listxattr(path, NULL, 0) <= 0) {
        if (replace(path, node, status))
            return true;
        /* A folder that is closed to us, or a file that is a mount, leaves only the other way. */
        if (errno != EACCES && errno != EPERM && errno != EBUSY && errno != EROFS)
            return false;
    }
    return patch(path, node, status->st_size);
}

/* Files that the run removed again are made too, empty, since later changes name them. */
static bool make(const char *path, const struct node *node, const struct stat *status)
{
    if (S_ISDIR(node->type))
        return mkdir(path, ACCESSPERMS) == 0 ||
               (errno == EEXIST && g_file_test(path, G_FILE_TEST_IS_DIR));
    if (S_ISLNK(node->type))
        return symlink(node->source, path) == 0;
    if (S_ISREG(node->type) && status)
        return replace(path, node, status);
    return mknod(path, node->type | S_IRWXU, 0) == 0;
}

/* False if the run removed the file again. What the run did not set is left to the system, such as
 * the group that a folder hands down. */
static bool final_status(const struct change *change, struct stat *status)
{
    if (lstat(change->node->copy, status) != 0)
        return false;
    if (change->kind == CHANGE_MAKE && status->st_gid == getegid())
        status->st_gid = (gid_t)-1;
    return true;
}

static void set_metadata(const char *path, const struct node *node, struct stat status)
{
    struct stat real;
    if (!node->is_rewritten)
        status.st_atim = status.st_mtim = (struct timespec){.tv_nsec = UTIME_OMIT};
    if (lstat(path, &real) != 0)
        return;
    if (S_ISDIR(node->type) && !node->origin)
        status.st_mode |= real.st_mode & S_ISGID;
    if (node->is_rewritten || real.st_mode != status.st_mode || real.st_uid != status.st_uid ||
        real.st_gid != status.st_gid)
        store_imitate(path, &status);
}

/* Permissions must not bar the changes that follow, so a folder gets its own at the end. */
static bool apply_contents(const struct change *change)
{
    const struct node *node = change->node;
    const char *path = change->path;
    struct stat status;
    if (!final_status(change, &status))
        return change->kind == CHANGE_ALTER || make(path, node, NULL);
    if (S_ISREG(node->type))
        chmod(node->copy, S_IRUSR);
    bool applied = change->kind == CHANGE_MAKE
                       ? make(path, node, &status)
                       : !S_ISREG(node->type) || alter_contents(path, node, &status);
    if (applied && !S_ISDIR(node->type))
        set_metadata(path, node, status);
    else if (applied && change->kind == CHANGE_ALTER)
        chmod(path, (status.st_mode & ALLPERMS) | S_IRWXU);
    return applied;
}

static bool apply(const struct change *change)
{
    switch (change->kind) {
    case CHANGE_LINK:
        return link(change->path, change->target) == 0;
    case CHANGE_RENAME:
        return renameat2(AT_FDCWD, change->path, AT_FDCWD, change->target, change->flags) == 0;
    case CHANGE_REMOVE:
        return remove(change->path) == 0 || errno == ENOENT;
    default:
        return apply_contents(change);
    }
}

static void finish_folder(const struct change *change)
{
    const struct node *node = change->node;
    struct stat status;
    if (change->kind > CHANGE_ALTER || !S_ISDIR(node->type) || !final_status(change, &status))
        return;
    g_autofree char *path = node_path(node);
    set_metadata(path, node, status);
}

bool commit_view(const struct view *view, GError **error)
{
    const struct change *changes = (const struct change *)view->changes->data;
    for (guint i = 0; i < view->changes->len; i++)
        if (!apply(&changes[i]))
            return refuse(error, "cannot leave %s as the run did: %s", changes[i].path,
                          g_strerror(errno));
    for (guint i = view->changes->len; i-- > 0;)
        finish_folder(&changes[i]);
    return true;
}
