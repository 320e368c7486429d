#include "core/runtime/files/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

char *store_name(struct store *store)
{
    if (!store->scratch.path) {
        /* The kernel names an open file by its path without links. */
        g_autofree char *parent = realpath(g_get_tmp_dir(), NULL);
        if (!parent || !scratch_open(&store->scratch, parent, NULL))
            return NULL;
    }
    return g_build_filename(store->scratch.path, DECIMAL((int64_t)store->names++), NULL);
}

void store_close(struct store *store)
{
    scratch_close(&store->scratch);
}

static bool copy_range(int to, off_t at, int from, off_t start, off_t end)
{
    /* The first call shares blocks where it can, but stays within one file system. */
    while (start < end && copy_file_range(from, &start, to, &at, (size_t)(end - start), 0) > 0)
        continue;
    lseek(to, at, SEEK_SET);
    errno = EIO;
    while (start < end && sendfile(to, from, &start, (size_t)(end - start)) > 0)
        continue;
    return start == end;
}

bool store_copy(int to, off_t at, const char *from, off_t start, off_t end)
{
    if (start >= end)
        return true;
    int source = open(from, O_RDONLY | O_CLOEXEC);
    bool copied = source >= 0;
    for (off_t data = start;
         copied && (data = lseek(source, data, SEEK_DATA)) >= 0 && data < end;) {
        off_t hole = smaller(lseek(source, data, SEEK_HOLE), end);
        copied = hole > data && copy_range(to, at + data - start, source, data, hole);
        data = hole;
    }
    int cause = errno;
    close(source);
    errno = cause;
    return copied;
}

void store_imitate(const char *path, const struct stat *status)
{
    int unowned G_GNUC_UNUSED = lchown(path, status->st_uid, status->st_gid);
    if (!S_ISLNK(status->st_mode))
        chmod(path, status->st_mode & ALLPERMS);
    utimensat(AT_FDCWD, path, (struct timespec[]){status->st_atim, status->st_mtim},
              AT_SYMLINK_NOFOLLOW);
}

char *store_identity(const struct stat *status)
{
    return g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}
