/* open.c: opening, closing and deleting files. Opening and closing wait for all members, as they
 * do in real libraries, so that all agree on the outcome. */
#include "core/rank/attribute/info.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/op.h"
#include "core/rank/comm/construct.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/file/file.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DIRECTIONS = MPI_MODE_RDONLY | MPI_MODE_RDWR | MPI_MODE_WRONLY,
    ALL_MODES = DIRECTIONS | MPI_MODE_APPEND | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE |
                MPI_MODE_EXCL | MPI_MODE_SEQUENTIAL | MPI_MODE_UNIQUE_OPEN,
    DEFAULT_PERMISSIONS = 0666,
};

static bool is_valid_mode(int mode)
{
    if (mode & ~ALL_MODES || __builtin_popcount(mode & DIRECTIONS) != 1)
        return false;
    if (mode & MPI_MODE_RDONLY)
        return !(mode & (MPI_MODE_CREATE | MPI_MODE_EXCL));
    return !(mode & MPI_MODE_RDWR && mode & MPI_MODE_SEQUENTIAL);
}

/* Libraries that use ROMIO let a name begin with its file system, as in "ufs:data" (14.2.1). */
static const char *without_file_system(const char *name)
{
    static const char *const prefixes[] = {
        "ufs:", "nfs:", "xfs:", "gpfs:", "lustre:", "panfs:", "pvfs2:"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return name + strlen(prefixes[i]);
    return name;
}

/* Resolves the folders on the way to a file, which need not exist. The caller frees the result. */
static char *resolve_folder(const char *name)
{
    const char *slash = strrchr(name, '/'), *leaf = slash ? slash + 1 : name;
    char folder[PATH_MAX], resolved[PATH_MAX], path[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(leaf - name), name);
    if (realpath(folder, resolved) &&
        snprintf(path, sizeof path, "%s/%s", resolved[1] ? resolved : "", leaf) < PATH_MAX)
        return memory_copy_text(path);
    return memory_copy_text(name);
}

static char *canonical_path(const char *name)
{
    char path[PATH_MAX];
    return realpath(name, path) ? memory_copy_text(path) : resolve_folder(name);
}

static struct payload path_payload(const char *path)
{
    return link_payload_from(path, (uint64_t)smaller((int64_t)strlen(path) + 1, PATH_MAX));
}

static void reach(const char *path, bool changes)
{
    struct entry entry = link_entry(ENTRY_FILE);
    entry.file = (struct file_step){.kind = FILE_REACH, .flags = changes ? FILE_WRITES : 0};
    entry.payload = path_payload(path);
    request_perform(&entry);
}

static void destroy(struct object *object)
{
    struct file *file = CONTAINER_OF(object, struct file, object);
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->comm)
        object_release(&file->comm->object);
    view_close(&file->view);
    object_release(&file->hints->object);
    free(file->name);
    free(file->path);
    free(file);
}

static struct file *new_file(struct comm *comm, const char *name, int mode, const struct info *info)
{
    struct file *file = memory_new(1, sizeof *file);
    object_init(&file->object, OBJECT_FILE, destroy);
    file->object.session = comm->object.session;
    errhandler_inherit(&file->object, errhandler_file_default());
    file->comm = comm_private_copy(comm, ROLE_FILE);
    file->name = memory_copy_text(name);
    file->path = canonical_path(without_file_system(name));
    file->mode = mode;
    file->descriptor = -1;

    file->hints = info_new();
    info_put(file->hints, "filename", name);
    if (info_value(info, "file_perm"))
        info_put(file->hints, "file_perm", info_value(info, "file_perm"));
    info_put_memory_kinds(file->hints);
    struct datatype *byte = datatype_predefined(MPI_BYTE);
    file->view = (struct file_view){0, representation_find("native"), byte, byte};
    view_open(&file->view, true);
    return file;
}

/* A file that is only written is still opened for reading if it can be: see storage.c. */
static bool open_descriptor(struct file *file, int flags)
{
    const char *asked = info_value(file->hints, "file_perm");
    mode_t permissions = asked ? (mode_t)strtol(asked, NULL, 8) : DEFAULT_PERMISSIONS;
    flags |= O_CLOEXEC | O_NONBLOCK;
    file->descriptor =
        open(file->path, flags | (file->mode & MPI_MODE_RDONLY ? O_RDONLY : O_RDWR), permissions);
    if (file->descriptor < 0 && errno == EACCES && file->mode & MPI_MODE_WRONLY)
        file->descriptor = open(file->path, flags | O_WRONLY, permissions);
    return file->descriptor >= 0;
}

enum { SIZE_OF_NEW_FILE = -1 };

static int open_first(struct file *file, int64_t *size)
{
    int flags = 0;
    if (file->mode & MPI_MODE_CREATE)
        flags = file->mode & MPI_MODE_EXCL ? O_CREAT | O_EXCL : O_CREAT;
    reach(file->path, flags != 0);
    bool existed = access(file->path, F_OK) == 0;
    struct stat status;
    if (!open_descriptor(file, flags) || fstat(file->descriptor, &status) != 0)
        return file_failure(file->name);
    if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return file_failure(file->name);
    }
    *size = existed ? status.st_size : SIZE_OF_NEW_FILE;
    return MPI_SUCCESS;
}

/* Returns the same error to all members, if any of them did not get at member 0's file. */
static int open_others(struct file *file)
{
    struct stat status = {0};
    int error = MPI_SUCCESS;
    if ((file->descriptor >= 0 || open_descriptor(file, 0)) &&
        fstat(file->descriptor, &status) == 0)
        errno = 0;
    if (errno != 0 && errno != ENOENT)
        error = file_failure(file->name);

    file->is_device = S_ISCHR(status.st_mode);
    int64_t device = (int64_t)status.st_dev, inode = (int64_t)status.st_ino;
    file_spread(file, 0, MPI_SUCCESS, &device);
    file_spread(file, 0, MPI_SUCCESS, &inode);
    if (!error && (device != (int64_t)status.st_dev || inode != (int64_t)status.st_ino))
        error = call_fault(RULE_FILE_NAMES_DIFFER, .file = file->name);
    int failure = impl_allreduce(MPI_IN_PLACE, &error, 1, MPI_INT, op_predefined(MPI_MAX),
                                 file->comm, BLOCKING);
    return failure ? failure : error;
}

static void attach(struct file *file, int64_t size)
{
    file->position = file->mode & MPI_MODE_APPEND ? larger(size, 0) : 0;
    struct entry entry = file_entry(file, FILE_ATTACH);
    entry.file.flags = size == SIZE_OF_NEW_FILE ? FILE_FRESH | FILE_NEW
                       : size == 0              ? FILE_FRESH
                                                : 0;
    entry.file.amount = file->position;
    entry.payload = path_payload(file->path);
    link_write(&entry);
}

int impl_file_open(struct comm *comm, const char *filename, int amode, struct info *info,
                   MPI_File *fh)
{
    *fh = MPI_FILE_NULL;
    int error = comm_require_intra(comm);
    if (error)
        return error;
    if (!is_valid_mode(amode))
        return call_fault(RULE_INVALID_FILE_MODE, .amode = DECIMAL(amode));
    error = collective_meet(comm, MEETING_MUST_WAIT,
                            &(struct agreement){"amode", &amode, sizeof amode}, BLOCKING);
    if (error)
        return error;

    struct file *file = new_file(comm, filename, amode, info);
    int64_t size = 0;
    error = file_spread(file, 0, comm->member == 0 ? open_first(file, &size) : MPI_SUCCESS, &size);
    if (error || (error = open_others(file))) {
        object_release(&file->object);
        return error;
    }
    attach(file, size);
    *fh = object_publish(&file->object);
    return MPI_SUCCESS;
}

static int remove_file(const char *name, const char *path)
{
    reach(path, true);
    if (unlink(path) == 0)
        return MPI_SUCCESS;
    /* Programs routinely clear away a file that may not be there. */
    return errno == ENOENT ? MPI_ERR_NO_SUCH_FILE : file_failure(name);
}

static int delete_on_close(struct file *file, int64_t *unused)
{
    int error = remove_file(file->name, file->path);
    return error == MPI_ERR_NO_SUCH_FILE ? MPI_SUCCESS : error;
}

int impl_file_close(MPI_File *fh)
{
    struct file *file;
    int error = object_resolve(*fh, OBJECT_FILE, "fh", &file);
    if (error)
        return error;
    file_expect_idle(file);
    file_tell(file, FILE_DETACH);
    close(file->descriptor);
    file->descriptor = -1;
    if (file->mode & MPI_MODE_DELETE_ON_CLOSE)
        error = file_act_once(file, NULL, delete_on_close, &(int64_t){0});
    else
        error = collective_meet(file->comm, MEETING_MUST_WAIT, NULL, BLOCKING);
    object_unpublish(&file->object);
    *fh = MPI_FILE_NULL;
    return error;
}

int impl_file_delete(const char *filename, struct info *info)
{
    char *path = resolve_folder(without_file_system(filename));
    int error = remove_file(filename, path);
    free(path);
    return error;
}
