/* paths.c: the C library's functions that take a path, which may have a process id in it. */
#include "core/rank/call/next.h"
#include "core/rank/identity/chance.h"
#include "core/rank/identity/machine.h"
#include "core/rank/identity/names.h"
#include "core/rank/process/role.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* A path that does not fit is left as it is. The room is small, for handlers on small stacks. */
enum { ROOM_BYTES = 1024 };

/* `positions` has a bit for each argument that is a path; there are at most two. */
static long with_paths(forwarded *next, long *words, unsigned positions)
{
    char rooms[2][ROOM_BYTES];
    for (int i = 0, used = 0; positions >> i && role_has_ids(); i++)
        if (positions >> i & 1)
            words[i] =
                (long)names_translate(as_pointer(words[i]), false, rooms[used++], ROOM_BYTES);
    return forward_call(next, words);
}

static long opening(forwarded *next, long *words, int position)
{
    const char *path = as_pointer(words[position]);
    int descriptor = machine_open(path);
    if (descriptor >= 0)
        return descriptor;
    descriptor = (int)with_paths(next, words, 1U << position);
    if (descriptor >= 0 && chance_is_device(path))
        chance_take_over(descriptor);
    return descriptor;
}

static long opening_stream(forwarded *next, long *words)
{
    const char *mode = as_pointer(words[1]);
    if (*mode == 'r' && chance_is_device(as_pointer(words[0])))
        return (long)chance_open_stream(as_pointer(words[0]));
    int descriptor = *mode == 'r' ? machine_open(as_pointer(words[0])) : -1;
    return descriptor >= 0 ? (long)fdopen(descriptor, mode) : with_paths(next, words, 1);
}

/* The C library has had these only since 2.33. */
static long stat_at(long folder, long path, long status, long flags, long e, long f)
{
    return syscall(SYS_newfstatat, folder, path, status, flags);
}

static long stat_of_path(forwarded *next, const long *words, int flags)
{
    return with_paths(stat_at, (long[FORWARDED_WORDS]){AT_FDCWD, words[0], words[1], flags}, 2);
}

static long stat_in_folder(forwarded *next, long *words)
{
    return with_paths(stat_at, words, 2);
}

static long stat_of_descriptor(forwarded *next, const long *words)
{
    return syscall(SYS_fstat, words[0], words[1]);
}

static long with_address(forwarded *next, long *words)
{
    const struct sockaddr_un *given = as_pointer(words[1]);
    struct sockaddr_un address = {0}, translated = {AF_UNIX};
    if (given && role_has_ids())
        memcpy(&address, given, (size_t)smaller((socklen_t)words[2], sizeof address - 1));
    if (address.sun_family == AF_UNIX &&
        names_translate(address.sun_path, false, translated.sun_path, sizeof address.sun_path) ==
            translated.sun_path)
        return next(words[0], (long)&translated, sizeof translated, 0, 0, 0);
    return forward_call(next, words);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
FORWARD(open, opening, 0)
FORWARD(open64, opening, 0)
FORWARD(__open_2, opening, 0)
FORWARD(__open64_2, opening, 0)
FORWARD(openat, opening, 1)
FORWARD(openat64, opening, 1)
FORWARD(fopen, opening_stream)
FORWARD(fopen64, opening_stream)
FORWARD(stat, stat_of_path, 0)
FORWARD(stat64, stat_of_path, 0)
FORWARD(lstat, stat_of_path, AT_SYMLINK_NOFOLLOW)
FORWARD(lstat64, stat_of_path, AT_SYMLINK_NOFOLLOW)
FORWARD(fstatat, stat_in_folder)
FORWARD(fstatat64, stat_in_folder)
FORWARD(fstat64, stat_of_descriptor)
FORWARD(bind, with_address)
FORWARD(connect, with_address)
FORWARD(__xstat, with_paths, 2)
FORWARD(__xstat64, with_paths, 2)
FORWARD(__lxstat, with_paths, 2)
FORWARD(__lxstat64, with_paths, 2)
FORWARD(statx, with_paths, 2)
FORWARD(statvfs, with_paths, 1)
FORWARD(statvfs64, with_paths, 1)
FORWARD(creat, with_paths, 1)
FORWARD(creat64, with_paths, 1)
FORWARD(freopen, with_paths, 1)
FORWARD(freopen64, with_paths, 1)
FORWARD(opendir, with_paths, 1)
FORWARD(scandir, with_paths, 1)
FORWARD(scandir64, with_paths, 1)
FORWARD(access, with_paths, 1)
FORWARD(faccessat, with_paths, 2)
FORWARD(readlink, with_paths, 1)
FORWARD(__readlink_chk, with_paths, 1)
FORWARD(readlinkat, with_paths, 2)
FORWARD(realpath, with_paths, 1)
FORWARD(__realpath_chk, with_paths, 1)
FORWARD(chdir, with_paths, 1)
FORWARD(mkdir, with_paths, 1)
FORWARD(mkdirat, with_paths, 2)
FORWARD(mkfifo, with_paths, 1)
FORWARD(rmdir, with_paths, 1)
FORWARD(remove, with_paths, 1)
FORWARD(unlink, with_paths, 1)
FORWARD(unlinkat, with_paths, 2)
FORWARD(rename, with_paths, 3)
FORWARD(renameat, with_paths, 10)
FORWARD(link, with_paths, 3)
FORWARD(symlink, with_paths, 3)
FORWARD(truncate, with_paths, 1)
FORWARD(truncate64, with_paths, 1)
FORWARD(chmod, with_paths, 1)
FORWARD(fchmodat, with_paths, 2)
FORWARD(utime, with_paths, 1)
FORWARD(utimes, with_paths, 1)
FORWARD(utimensat, with_paths, 2)
FORWARD(ftok, with_paths, 1)
FORWARD(shm_open, with_paths, 1)
FORWARD(shm_unlink, with_paths, 1)
FORWARD(sem_open, with_paths, 1)
FORWARD(sem_unlink, with_paths, 1)
/* NOLINTEND(bugprone-reserved-identifier) */

/* These fill in the last six letters of a pattern, which the program must get back. */
static long making_temporary(forwarded *next, long *words)
{
    enum { FILLED = 6 };
    char room[ROOM_BYTES], *pattern = as_pointer(words[0]);
    if (!role_has_ids() || names_translate(pattern, false, room, sizeof room) != room)
        return forward_call(next, words);
    words[0] = (long)room;
    long result = forward_call(next, words);
    memcpy(pattern + strlen(pattern) - FILLED, room + strlen(room) - FILLED, FILLED);
    return result == (long)room ? (long)pattern : result;
}

FORWARD(mkstemp, making_temporary)
FORWARD(mkstemp64, making_temporary)
FORWARD(mkostemp, making_temporary)
FORWARD(mkostemp64, making_temporary)
FORWARD(mkdtemp, making_temporary)
