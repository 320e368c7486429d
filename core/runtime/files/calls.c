#include "core/runtime/files/calls.h"

#include "core/wire/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>

enum { CHANGING_FLAGS = O_ACCMODE | O_CREAT | O_TRUNC, NO_FOLLOW = AT_SYMLINK_NOFOLLOW };

/* Newer than the C library's headers, and the same on every architecture. */
enum { FCHMODAT2 = 452, SETXATTRAT = 463, REMOVEXATTRAT = 466, FILE_SETATTR = 469 };

/* One letter for each argument:
 *   d  a descriptor: the folder of the next path, or else the file itself
 *   p  a path     s  a socket's address     h  openat2's struct
 *   f  flags      v  a value                -  nothing that matters */
static const struct call_signature {
    int number;
    enum file_action action;
    const char *arguments;
    int flags; /* that it implies */
} signatures[] = {
    {SYS_openat, ACTION_OPEN, "dpfv"},
    {SYS_openat2, ACTION_OPEN, "dph"},
    {SYS_mkdirat, ACTION_MAKE_FOLDER, "dpv"},
    {SYS_mknodat, ACTION_MAKE_NODE, "dpvv"},
    {SYS_symlinkat, ACTION_MAKE_SYMLINK, "vdp"},
    {SYS_bind, ACTION_BIND, "-s"},
    {SYS_linkat, ACTION_LINK, "dpdpf"},
    {SYS_renameat, ACTION_RENAME, "dpdp"},
    {SYS_renameat2, ACTION_RENAME, "dpdpf"},
    {SYS_unlinkat, ACTION_REMOVE, "dpf"},
    {SYS_truncate, ACTION_TRUNCATE, "pv"},
    {SYS_ftruncate, ACTION_TRUNCATE, "dv"},
    {SYS_fallocate, ACTION_ALLOCATE, "d"},
    {SYS_fchmod, ACTION_SET_MODE, "dv"},
    {SYS_fchmodat, ACTION_SET_MODE, "dpv"},
    {FCHMODAT2, ACTION_SET_MODE, "dpvf"},
    {SYS_fchown, ACTION_SET_OWNER, "dvv"},
    {SYS_fchownat, ACTION_SET_OWNER, "dpvvf"},
    {SYS_utimensat, ACTION_SET_NANOSECONDS, "dpvf"},
    {SYS_io_uring_setup, ACTION_START_RING, ""},
    {SYS_setxattr, ACTION_SET_ATTRIBUTE, "p"},
    {SYS_lsetxattr, ACTION_SET_ATTRIBUTE, "p", NO_FOLLOW},
    {SYS_fsetxattr, ACTION_SET_ATTRIBUTE, "d"},
    {SETXATTRAT, ACTION_SET_ATTRIBUTE, "dpf"},
    {SYS_removexattr, ACTION_SET_ATTRIBUTE, "p"},
    {SYS_lremovexattr, ACTION_SET_ATTRIBUTE, "p", NO_FOLLOW},
    {SYS_fremovexattr, ACTION_SET_ATTRIBUTE, "d"},
    {REMOVEXATTRAT, ACTION_SET_ATTRIBUTE, "dpf"},
    {FILE_SETATTR, ACTION_SET_ATTRIBUTE, "dp--f"},
    {SYS_getxattr, ACTION_GET_ATTRIBUTE, "p"},
    {SYS_lgetxattr, ACTION_GET_ATTRIBUTE, "p", NO_FOLLOW},
    {SYS_listxattr, ACTION_GET_ATTRIBUTE, "p"},
    {SYS_llistxattr, ACTION_GET_ATTRIBUTE, "p", NO_FOLLOW},
    {SYS_newfstatat, ACTION_STAT, "dpvf"},
    {SYS_statx, ACTION_STATX, "dpfvv"},
    {SYS_statfs, ACTION_STATFS, "pv"},
    {SYS_faccessat, ACTION_ACCESS, "dpv"},
    {SYS_faccessat2, ACTION_ACCESS, "dpvf"},
    {SYS_readlinkat, ACTION_READ_LINK, "dpvv", NO_FOLLOW},
    {SYS_getcwd, ACTION_GET_FOLDER, "vv"},
    {SYS_getdents64, ACTION_LIST, "dvv"},
    {SYS_chdir, ACTION_USE, "p"},
    {SYS_execve, ACTION_EXECUTE, "p"},
    {SYS_execveat, ACTION_EXECUTE, "dp--f"},
    {SYS_inotify_add_watch, ACTION_USE, "-p"},
    {SYS_flock, ACTION_LOCK, "dv"},
    {SYS_connect, ACTION_CONNECT, "-s"},
    {SYS_shmget, ACTION_SHARE, "v"},
    {SYS_semget, ACTION_SHARE, "v"},
    {SYS_msgget, ACTION_SHARE, "v"},
    {SYS_mq_open, ACTION_SHARE, "v"},
    {SYS_mount, ACTION_UNKNOWN, ""},
    {SYS_move_mount, ACTION_UNKNOWN, ""},
    {SYS_setns, ACTION_UNKNOWN, ""},
    {SYS_chroot, ACTION_UNKNOWN, ""},
    {SYS_pivot_root, ACTION_UNKNOWN, ""},
    {SYS_open_by_handle_at, ACTION_UNKNOWN, ""},
#ifdef __x86_64__
    {SYS_open, ACTION_OPEN, "pfv"},
    {SYS_creat, ACTION_OPEN, "pv", O_WRONLY | O_CREAT | O_TRUNC},
    {SYS_mkdir, ACTION_MAKE_FOLDER, "pv"},
    {SYS_mknod, ACTION_MAKE_NODE, "pvv"},
    {SYS_symlink, ACTION_MAKE_SYMLINK, "vp"},
    {SYS_link, ACTION_LINK, "pp"},
    {SYS_rename, ACTION_RENAME, "pp"},
    {SYS_unlink, ACTION_REMOVE, "p"},
    {SYS_rmdir, ACTION_REMOVE, "p", AT_REMOVEDIR},
    {SYS_chmod, ACTION_SET_MODE, "pv"},
    {SYS_chown, ACTION_SET_OWNER, "pvv"},
    {SYS_lchown, ACTION_SET_OWNER, "pvv", NO_FOLLOW},
    {SYS_utime, ACTION_SET_SECONDS, "pv"},
    {SYS_utimes, ACTION_SET_MICROSECONDS, "pv"},
    {SYS_futimesat, ACTION_SET_MICROSECONDS, "dpv"},
    {SYS_stat, ACTION_STAT, "pv"},
    {SYS_lstat, ACTION_STAT, "pv", NO_FOLLOW},
    {SYS_access, ACTION_ACCESS, "pv"},
    {SYS_readlink, ACTION_READ_LINK, "pvv", NO_FOLLOW},
#endif
};

bool open_may_change(int flags)
{
    return !(flags & O_PATH) && flags & CHANGING_FLAGS;
}

static void add_signature(struct filter *filter, const struct call_signature *signature, bool all)
{
    const char *flags = strchr(signature->arguments, 'f');
    enum file_action action = signature->action;
    uint32_t call = (uint32_t)signature->number;
    uint32_t argument = flags ? (uint32_t)(flags - signature->arguments) : 0;
    if (!all && action >= ACTION_SET_ATTRIBUTE)
        return;
    if (flags && action == ACTION_OPEN && !all)
        filter_add_condition(filter, (struct condition){call, argument, HAS_NONE_OF, CHANGING_FLAGS,
                                                        SECCOMP_RET_ALLOW});
    /* That is how the C library asks about a descriptor. */
    if (flags && (action == ACTION_STAT || action == ACTION_STATX))
        filter_add_condition(filter, (struct condition){call, argument, HAS_ANY_OF, AT_EMPTY_PATH,
                                                        SECCOMP_RET_ALLOW});
    filter_add_call(filter, call, SECCOMP_RET_USER_NOTIF);
}

/* Older kernels hold calls too, but refuse some answers, and a caller would wait for ever. */
static bool is_answerable(void)
{
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, "5.14") >= 0;
}

/* From Linux 5.19, a signal need not break off a call that is being answered. */
static int install(struct filter *filter)
{
    enum { WAIT_KILLABLE_RECV = 1 << 5 }; /* which older headers lack */
    int listener = filter_install(filter, SECCOMP_FILTER_FLAG_NEW_LISTENER | WAIT_KILLABLE_RECV);
    return listener < 0 && errno == EINVAL
               ? filter_install(filter, SECCOMP_FILTER_FLAG_NEW_LISTENER)
               : listener;
}

int calls_hold(bool all)
{
    if (!is_answerable())
        return -1;
    struct filter filter;
    filter_begin(&filter, SECCOMP_RET_USER_NOTIF);
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        add_signature(&filter, &signatures[i], all);
    filter_end(&filter, SECCOMP_RET_ALLOW);
    /* Set-user-ID programs lose their privilege only if the filter needs that. */
    int listener = install(&filter);
    return listener < 0 && errno == EACCES && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
               ? install(&filter)
               : listener;
}

static const struct call_signature *signature_of(const struct caller *caller)
{
    static const struct call_signature unknown = {.arguments = ""};
    for (size_t i = 0; i < COUNT_OF(signatures) && caller->data.arch == FILTER_ARCHITECTURE; i++)
        if (signatures[i].number == caller->data.nr)
            return &signatures[i];
    return &unknown;
}

struct file_call file_call_decode(struct caller *caller)
{
    const struct call_signature *signature = signature_of(caller);
    struct file_call call = {caller, signature->action, signature->flags, .path_index = -1};
    for (int i = 0, values = 0; signature->arguments[i]; i++) {
        uint64_t argument = caller->data.args[i];
        char letter = signature->arguments[i];
        struct open_how how = {0};
        if (letter == 'h')
            caller_read(caller, argument, &how, sizeof how);
        if (letter == 'f' || letter == 'h')
            call.flags |= (int)(letter == 'f' ? argument : how.flags);
        if (letter == 'v' || letter == 'h')
            call.values[values++] = letter == 'v' ? argument : how.mode;
        if ((letter == 'p' || letter == 's') && call.path_index < 0)
            call.path_index = i;
    }
    return call;
}

static bool follows_links(const struct file_call *call)
{
    if (call->action == ACTION_OPEN)
        return !(call->flags & O_NOFOLLOW) && !(call->flags & O_CREAT && call->flags & O_EXCL);
    if (call->action == ACTION_LINK)
        return call->flags & AT_SYMLINK_FOLLOW;
    return call->action > ACTION_REMOVE && !(call->flags & NO_FOLLOW);
}

/* An empty path stands for the descriptor. */
static int find(const struct caller *caller, struct view *view, int descriptor, const char *path,
                bool follows, struct lookup *place)
{
    g_autofree char *link = descriptor == AT_FDCWD
                                ? g_strdup_printf("/proc/%d/cwd", caller->thread)
                                : g_strdup_printf("/proc/%d/fd/%d", caller->thread, descriptor);
    struct node *start = *path == '/' ? NULL : view_node_behind(view, link);
    if (start || *path == '/')
        return view_find(view, caller->thread, start, path, follows, place);
    *place = (struct lookup){.is_special = !*path};
    return *path ? ENOENT : 0;
}

static int find_socket(struct file_call *call, struct view *view)
{
    const __u64 *arguments = call->caller->data.args + call->path_index;
    union {
        struct sockaddr_un local;
        char terminated[sizeof(struct sockaddr_un) + 1];
    } address = {.terminated = ""};
    int error =
        caller_read(call->caller, arguments[0], &address, MIN(arguments[1], sizeof address.local));
    call->place.is_special = address.local.sun_family != AF_UNIX || !*address.local.sun_path;
    if (error || call->place.is_special)
        return error;
    return find(call->caller, view, AT_FDCWD, address.local.sun_path, follows_links(call),
                &call->place);
}

int file_call_locate(struct file_call *call, struct view *view)
{
    const struct caller *caller = call->caller;
    const char *letters = signature_of(caller)->arguments;
    if (call->path_index < 0)
        return find(caller, view, *letters == 'd' ? (int)caller->data.args[0] : AT_FDCWD, "", true,
                    &call->place);
    if (letters[call->path_index] == 's')
        return find_socket(call, view);

    int error = 0;
    for (int i = 0; letters[i] && !error; i++) {
        if (letters[i] != 'p')
            continue;
        bool is_first = i == call->path_index;
        int descriptor = i > 0 && letters[i - 1] == 'd' ? (int)caller->data.args[i - 1] : AT_FDCWD;
        char path[PATH_MAX] = "";
        if (caller->data.args[i] || descriptor == AT_FDCWD) {
            error = caller_read_path(caller, caller->data.args[i], path);
            if (!error && !*path && (call->action == ACTION_OPEN || !(call->flags & AT_EMPTY_PATH)))
                error = ENOENT;
        }
        if (!error)
            error = find(caller, view, descriptor, path, is_first && follows_links(call),
                         is_first ? &call->place : &call->target);
    }
    return error;
}
