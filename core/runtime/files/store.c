#include "core/runtime/files/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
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

bool store_is_at(const char *path)
{
    const char *name = strrchr(path, '/');
    if (!g_pattern_match_simple("/" SCRATCH_PREFIX "??????", name))
        return false;
    g_autofree char *parent = realpath(g_get_tmp_dir(), NULL);
    g_autofree char *own = g_strconcat(parent ? parent : "", name, NULL);
    return g_str_equal(own, path);
}

char *store_spare_name(const struct store *store, const char *source)
{
    struct stat status;
    if (stat(source, &status) != 0)
        return NULL;
    g_autofree char *identity = store_identity(&status);
    return g_strdup_printf("%s/%s:%ld.%ld", store->scratch.path, identity, status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
}

static GBytes *map(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

char *store_keep_program(struct store *store, const char *file, const char *path)
{
    g_autoptr(GBytes) bytes = map(file);
    g_autofree char *made = store_name(store); /* so that the folder exists */
    if (!bytes || !made || access(file, X_OK) != 0)
        return NULL;
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
    g_autofree char *root = g_build_filename(store->scratch.path, sum, NULL);
    g_autofree char *kept = g_build_filename(root, path, NULL);
    g_autofree char *folder = g_path_get_dirname(kept);
    bool is_kept = access(kept, X_OK) == 0 ||
                   (g_mkdir_with_parents(folder, S_IRWXU) == 0 &&
                    g_file_set_contents_full(kept, g_bytes_get_data(bytes, NULL),
                                             (gssize)g_bytes_get_size(bytes),
                                             G_FILE_SET_CONTENTS_CONSISTENT, S_IRWXU, NULL));
    return is_kept ? g_steal_pointer(&root) : NULL;
}

bool store_times_mappings(struct store *store)
{
    if (store->mappings != MAPPINGS_UNTRIED)
        return store->mappings == MAPPINGS_TIMED;
    store->mappings = MAPPINGS_UNTIMED;
    g_autofree char *path = store_name(store);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRWXU);
    volatile char *byte = write(file, "", 1) == 1 && futimens(file, (struct timespec[2]){0}) == 0
                              ? mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                              : MAP_FAILED;
    if (byte != MAP_FAILED) {
        ++*byte;
        munmap((char *)byte, 1);
        struct stat status;
        if (fstat(file, &status) == 0 && status.st_mtime != 0)
            store->mappings = MAPPINGS_TIMED;
    }
    close(file);
    return store->mappings == MAPPINGS_TIMED;
}

bool store_same_contents(const char *one, const char *other)
{
    g_autoptr(GBytes) first = map(one);
    g_autoptr(GBytes) second = map(other);
    return first && second && g_bytes_equal(first, second);
}

static bool copy_range(int to, off_t at, int from, off_t start, off_t end)
{
    /* The first call shares blocks where it can, but stays within one file system. */
    while (start < end && copy_file_range(from, &start, to, &at, (size_t)(end - start), 0) > 0)
        continue;
    lseek(to, at, SEEK_SET);
    errno = EIO;
    while (start < end && TEMP_FAILURE_RETRY(sendfile(to, from, &start, (size_t)(end - start))) > 0)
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
