#include "core/runtime/files/emulator.h"

#include "core/runtime/files/listing.h"
#include "core/runtime/files/names.h"
#include "core/runtime/watchdog/activity.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ipc.h>
#include <sys/socket.h>
#include <sys/statfs.h>
#include <sys/un.h>
#include <unistd.h>

void emulator_init(struct emulator *emulator)
{
    *emulator = (struct emulator){.redirected = g_hash_table_new(NULL, NULL),
                                  .copied_early =
                                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void emulator_clear(struct emulator *emulator)
{
    view_free(emulator->view);
    g_hash_table_unref(emulator->redirected);
    g_hash_table_unref(emulator->copied_early);
}

static int outcome(int result)
{
    return result < 0 ? errno : 0;
}

static bool has_open(pid_t thread, const char *path)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", thread);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
    for (const char *name; descriptors && (name = g_dir_read_name(descriptors));) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autofree char *text = g_file_read_link(link, NULL);
        if (g_strcmp0(text, path) == 0)
            return true;
    }
    g_autofree char *maps = activity_read(thread, NULL, "maps");
    g_autofree char *quoted = g_regex_escape_string(path, -1);
    g_autofree char *shared = g_strdup_printf("^\\S+ ...s .* %s$", quoted);
    return g_regex_match_simple(shared, maps, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void note_reader(struct node *node, pid_t thread)
{
    if (!node->readers)
        node->readers = g_array_new(false, false, sizeof thread);
    if (node->readers->len == 0 ||
        g_array_index(node->readers, pid_t, node->readers->len - 1) != thread)
        g_array_append_val(node->readers, thread);
}

static int prepare_to_write(struct emulator *emulator, struct lookup *place)
{
    struct node *node = place->node;
    if (access(node_file(node), W_OK) != 0)
        return errno;
    g_autoptr(GArray) readers = g_steal_pointer(&node->readers);
    for (guint i = 0; readers && i < readers->len; i++) {
        if (has_open(g_array_index(readers, pid_t, i), node->origin)) {
            g_hash_table_add(emulator->copied_early, g_strdup(node->origin));
            emulator->read_stale = node->origin;
            break;
        }
    }
    return view_own(emulator->view, place);
}

static int redirect(struct emulator *emulator, struct file_call *call)
{
    struct node *node = call->place.node;
    int error = view_fill(emulator->view, node, INT64_MAX);
    if (error)
        return error;
    g_autofree char *name = node_path(node);
    g_autofree char *program = call->action == ACTION_EXECUTE && S_ISREG(node->type) &&
                                       (node->copy || strcmp(name, node->origin) != 0)
                                   ? view_keep_program(emulator->view, node_file(node), name)
                                   : NULL;
    const char *path = program ? program : node_file(node);
    struct sockaddr_un local = {AF_UNIX};
    g_strlcpy(local.sun_path, path, sizeof local.sun_path);
    uint64_t address =
        call->action == ACTION_BIND || call->action == ACTION_CONNECT
            ? caller_redirect(call->caller, call->path_index, &local, sizeof local, true)
            : caller_redirect(call->caller, call->path_index, path, strlen(path) + 1, false);
    if (!address && errno != ESRCH)
        return view_fail(emulator->view, "to lead a rank to its own %s takes ptrace: %s", name,
                         g_strerror(errno));
    g_hash_table_insert(emulator->redirected, GINT_TO_POINTER(call->caller->thread),
                        GSIZE_TO_POINTER(address));
    return 0;
}

static bool is_redirected(struct emulator *emulator, const struct file_call *call)
{
    void *address;
    return g_hash_table_steal_extended(emulator->redirected, GINT_TO_POINTER(call->caller->thread),
                                       NULL, &address) &&
           call->path_index >= 0 &&
           call->caller->data.args[call->path_index] == GPOINTER_TO_SIZE(address);
}

static int open_for_caller(struct file_call *call, bool is_new)
{
    /* The kernel does not pass on a descriptor of O_PATH, and the store may lack O_DIRECT. */
    int flags = call->flags & (call->flags & O_PATH ? O_DIRECTORY : ~(O_CREAT | O_EXCL | O_DIRECT));
    const char *path = node_file(call->place.node);
    struct stat status;
    /* Its maker may use a new file, whatever its permissions. */
    is_new = is_new && stat(path, &status) == 0 && chmod(path, S_IRWXU) == 0;
    int file = open(path, flags | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return errno;
    if (is_new)
        fchmod(file, status.st_mode & ALLPERMS);
    call->place.node->was_opened = true;
    return caller_return_file(call->caller, file, call->flags);
}

static int open_regular(struct emulator *emulator, struct file_call *call)
{
    struct node *node = call->place.node;
    int flags = call->flags & O_PATH ? O_RDONLY : call->flags, error = 0;
    if (flags & (O_ACCMODE | O_TRUNC))
        error = prepare_to_write(emulator, &call->place);
    else if (node->origin && g_hash_table_contains(emulator->copied_early, node->origin))
        error = view_own(emulator->view, &call->place);
    if (!node->copy)
        note_reader(node, call->caller->thread);
    node->is_rewritten |= !error && flags & O_TRUNC;
    if (!error && (flags & (O_ACCMODE | O_APPEND | O_TRUNC)) != (O_WRONLY | O_APPEND))
        error = view_fill(emulator->view, node, flags & O_TRUNC ? 0 : INT64_MAX);
    if (error)
        return error;
    return call->place.is_diverted || node->copy ? open_for_caller(call, false) : CALLER_PROCEEDS;
}

static int serve_open(struct emulator *emulator, struct file_call *call)
{
    const struct node *node = call->place.node;
    int flags = call->flags;
    /* As on a file system without such files: callers then make one with a name. */
    if ((flags & O_TMPFILE) == O_TMPFILE)
        return EOPNOTSUPP;
    if (!node && flags & O_CREAT && !(flags & O_PATH)) {
        int error = names_make(emulator->view, call, S_IFREG | (call->values[0] & ALLPERMS), NULL);
        return error ? error : open_for_caller(call, true);
    }
    if (!node)
        return ENOENT;
    if (flags & O_CREAT && flags & O_EXCL)
        return EEXIST;
    if (flags & O_DIRECTORY && !S_ISDIR(node->type))
        return ENOTDIR;
    if (S_ISREG(node->type))
        return open_regular(emulator, call);
    if (S_ISFIFO(node->type) && !node->copy && !(flags & O_PATH)) {
        emulator->reaches_out = true;
        if (flags & O_ACCMODE)
            emulator->wrote_pipe = true;
        else if (emulator->pipes_are_spent)
            return view_fail(emulator->view,
                             "the named pipe %s cannot be read twice: give its data as a file, or "
                             "on standard input",
                             node->origin);
        else
            emulator->read_pipe = true;
    }
    if (!call->place.is_diverted)
        return CALLER_PROCEEDS;
    /* The opening of a pipe may block. */
    return S_ISDIR(node->type) ? open_for_caller(call, false) : redirect(emulator, call);
}

static int serve_make(struct emulator *emulator, struct file_call *call)
{
    struct view *view = emulator->view;
    mode_t mode = (mode_t)call->values[0];
    char text[PATH_MAX];
    int error;
    switch (call->action) {
    case ACTION_MAKE_FOLDER:
        return names_make(view, call, S_IFDIR | (mode & ALLPERMS), NULL);
    case ACTION_MAKE_SYMLINK:
        error = caller_read_path(call->caller, call->values[0], text);
        return error ? error : *text ? names_make(view, call, S_IFLNK, text) : ENOENT;
    case ACTION_BIND:
        error = names_make(view, call, S_IFSOCK, NULL);
        return error == EEXIST ? EADDRINUSE : error ? error : redirect(emulator, call);
    default:
        mode |= mode & S_IFMT ? 0 : S_IFREG;
        return S_ISREG(mode) || S_ISFIFO(mode) ? names_make(view, call, mode, NULL) : EPERM;
    }
}

static int serve_resize(struct emulator *emulator, struct file_call *call)
{
    struct node *node = call->place.node;
    bool has_path = call->path_index >= 0;
    /* A descriptor of a real file can be written only if it was inherited. */
    if (!has_path && !node->copy)
        return CALLER_PROCEEDS;
    off_t size = call->action == ACTION_TRUNCATE ? (off_t)call->values[0] : INT64_MAX;
    if (!S_ISREG(node->type) || size < 0)
        return S_ISDIR(node->type) ? EISDIR : EINVAL;
    int error = has_path ? prepare_to_write(emulator, &call->place) : 0;
    if (error || (error = view_fill(emulator->view, node, size)))
        return error;
    return has_path ? outcome(truncate(node->copy, size)) : CALLER_PROCEEDS;
}

static int set_times(const struct file_call *call, const char *path)
{
    enum { NANOSECONDS_PER_MICROSECOND = 1000 };
    struct timespec times[2] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_NOW}};
    bool is_coarse = call->action == ACTION_SET_SECONDS;
    uint64_t address = call->values[0];
    int error = address ? caller_read(call->caller, address, times, sizeof times >> is_coarse) : 0;
    if (address && is_coarse) {
        times[1] = (struct timespec){times[0].tv_nsec};
        times[0].tv_nsec = 0;
    }
    for (int i = 0; address && i < 2 && call->action == ACTION_SET_MICROSECONDS; i++)
        times[i].tv_nsec = smaller(times[i].tv_nsec, INT32_MAX) * NANOSECONDS_PER_MICROSECOND;
    return error ? error : outcome(utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW));
}

static int serve_metadata(struct emulator *emulator, struct file_call *call)
{
    struct node *node = call->place.node;
    struct stat status;
    if (lstat(node_file(node), &status) != 0)
        return errno;
    bool touches = call->action >= ACTION_SET_SECONDS && !call->values[0];
    if (geteuid() != 0 && status.st_uid != geteuid() &&
        !(touches && access(node_file(node), W_OK) == 0))
        return touches ? EACCES : EPERM;
    /* A copy of a pipe would lose whoever is at its other end. */
    if (!node->copy && !S_ISREG(node->type) && !S_ISDIR(node->type) && !S_ISLNK(node->type))
        return 0;
    int error = view_own(emulator->view, &call->place);
    if (error)
        return error;
    if (call->action == ACTION_SET_OWNER)
        return outcome(lchown(node->copy, (uid_t)call->values[0], (gid_t)call->values[1]));
    if (call->action == ACTION_SET_MODE)
        return S_ISLNK(node->type) ? EOPNOTSUPP
                                   : outcome(chmod(node->copy, (mode_t)call->values[0]));
    node->is_rewritten = true;
    return set_times(call, node->copy);
}

static int give(struct file_call *call, int result, int value, const void *data, size_t bytes)
{
    return result < 0 ? errno : caller_write(call->caller, call->values[value], data, bytes);
}

static int give_text(struct file_call *call, const char *text, size_t bytes)
{
    int error = give(call, 0, 0, text, bytes);
    return error ? error : caller_return(call->caller, (int64_t)bytes);
}

static int serve_inquiry(struct emulator *emulator, struct file_call *call)
{
    const struct node *node = call->place.node;
    const char *path = node_file(node);
    g_autofree char *text = NULL;
    struct stat status;
    struct statx extended;
    struct statfs system;
    switch (call->action) {
    case ACTION_STAT:
        return give(call, lstat(path, &status), 0, &status, sizeof status);
    case ACTION_STATX:
        return give(call, statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, call->values[0], &extended), 1,
                    &extended, sizeof extended);
    case ACTION_STATFS:
        while (!node->origin)
            node = node->parent;
        return give(call, statfs(node->origin, &system), 0, &system, sizeof system);
    case ACTION_ACCESS:
        return S_ISLNK(node->type) ? 0 : outcome(access(path, (int)call->values[0]));
    case ACTION_READ_LINK:
        text = g_file_read_link(path, NULL);
        return text ? give_text(call, text, MIN(strlen(text), call->values[1])) : EINVAL;
    case ACTION_GET_FOLDER:
        text = node_path(node);
        return strlen(text) < call->values[1] ? give_text(call, text, strlen(text) + 1) : ERANGE;
    case ACTION_GET_ATTRIBUTE:
        return EOPNOTSUPP;
    default:
        return redirect(emulator, call);
    }
}

static int serve_located(struct emulator *emulator, struct file_call *call)
{
    enum file_action action = call->action;
    if (action == ACTION_OPEN)
        return serve_open(emulator, call);
    if (action <= ACTION_BIND)
        return serve_make(emulator, call);
    if (!call->place.node)
        return ENOENT;
    switch (action) {
    case ACTION_LINK:
        return names_link(emulator->view, call);
    case ACTION_RENAME:
        return names_rename(emulator->view, call);
    case ACTION_REMOVE:
        return names_remove(emulator->view, call);
    case ACTION_TRUNCATE:
    case ACTION_ALLOCATE:
        return serve_resize(emulator, call);
    case ACTION_SET_ATTRIBUTE:
        return EOPNOTSUPP;
    case ACTION_LOCK:
        emulator->reaches_out |= call->values[0] & LOCK_EX && !call->place.node->copy;
        return CALLER_PROCEEDS;
    case ACTION_LIST:
        return listing_read(emulator->view, call);
    default:
        if (action < ACTION_SET_ATTRIBUTE)
            return serve_metadata(emulator, call);
        return call->place.is_diverted || action == ACTION_GET_FOLDER
                   ? serve_inquiry(emulator, call)
                   : CALLER_PROCEEDS;
    }
}

int emulator_serve(struct emulator *emulator, struct caller *caller)
{
    struct view *view = emulator->view;
    struct file_call call = file_call_decode(caller);
    if (call.action == ACTION_UNKNOWN)
        return view_fail(view, "it mounts or changes its root, or is for another architecture");
    if (call.action == ACTION_START_RING)
        return ENOSYS;
    emulator->reaches_out |= call.action == ACTION_SHARE && call.values[0] != IPC_PRIVATE;
    bool only_reads = call.action > ACTION_SET_ATTRIBUTE && call.action != ACTION_LOCK;
    if (call.action == ACTION_SHARE || (only_reads && !view->differs) ||
        is_redirected(emulator, &call))
        return CALLER_PROCEEDS;

    int error = file_call_locate(&call, view);
    if (error == EPERM && call.action == ACTION_OPEN && !open_may_change(call.flags) &&
        !view->differs)
        return CALLER_PROCEEDS;
    if (error == EPERM)
        return view_fail(view, "the memory of one of its processes cannot be read (see "
                               "kernel.yama.ptrace_scope)");
    if (error)
        return error;
    if (!call.place.is_special && !call.target.is_special)
        return serve_located(emulator, &call);
    emulator->reaches_out |= call.action == ACTION_BIND;
    if (call.action == ACTION_LINK || call.action == ACTION_RENAME)
        return EXDEV;
    /* The way to a device may have led through a link of the run's. */
    bool is_misled = call.place.is_diverted && call.place.node && call.path_index >= 0;
    return is_misled ? serve_located(emulator, &call) : CALLER_PROCEEDS;
}
