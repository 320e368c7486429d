#include "core/rank/identity/names.h"

#include "core/rank/call/next.h"
#include "core/rank/identity/ids.h"
#include "core/rank/process/role.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DIGITS "0123456789"

/* Each process that uses such names holds a shared lock, on a byte of a folder that every run can
 * open, and the first of its run looks for another's. That leaves nothing behind. */
static bool is_alone(void)
{
    enum { UNKNOWN, ALONE, BESIDE_ANOTHER, FIRST_SPARE_DESCRIPTOR = 100 };
    static bool holds_lock;
    _Atomic uint32_t *verdict = &link_channel()->named_ids;
    if (holds_lock || *verdict == BESIDE_ANOTHER)
        return *verdict == ALONE;
    holds_lock = true;
    int opened = NEXT_AS(__typeof__(open), "open")("/tmp", O_RDONLY | O_CLOEXEC);
    int folder = fcntl(opened, F_DUPFD_CLOEXEC, FIRST_SPARE_DESCRIPTOR);
    close(opened);
    struct flock own = {F_RDLCK, .l_start = (off_t)(link_settings()->seed >> 2), .l_len = 1};
    struct flock others = {F_WRLCK, .l_start = own.l_start, .l_len = 1};
    /* Its own ranks must not take each other for another run. */
    uint32_t unknown = UNKNOWN;
    bool decides = atomic_compare_exchange_strong(verdict, &unknown, UINT32_MAX);
    while (!decides && *verdict == UINT32_MAX)
        NEXT(usleep)(1);
    bool is_locked = *verdict != BESIDE_ANOTHER && fcntl(folder, F_OFD_SETLK, &own) == 0;
    if (decides)
        *verdict = is_locked && fcntl(folder, F_OFD_GETLK, &others) == 0 && others.l_type == F_UNLCK
                       ? ALONE
                       : BESIDE_ANOTHER;
    if (*verdict != ALONE)
        close(folder);
    return *verdict == ALONE;
}

static bool follows(const char *text, const char *at, const char *before)
{
    size_t length = strlen(before);
    return (size_t)(at - text) >= length && memcmp(at - length, before, length) == 0;
}

static bool names_process(const char *text, const char *id, bool is_command)
{
    const char *start = follows(text, id, "-") ? id - 1 : id;
    return follows(text, id, "/proc/") || follows(text, id, "/task/") ||
           (is_command && (start == text || strchr(" \t='\"", start[-1])) &&
            strchr(" \t\n;&|)'\",", id[ID_DIGITS]));
}

const char *names_translate(const char *text, bool is_command, char *room, size_t bytes)
{
    int program_errno = errno;
    const char *copied = text;
    size_t used = 0, length;
    for (const char *at = text; at && (at = strpbrk(at, DIGITS)) && used < bytes; at += length) {
        length = strspn(at, DIGITS);
        pid_t id = length == ID_DIGITS ? (pid_t)strtol(at, NULL, 10) : 0;
        if (!ids_is_known(id))
            continue;
        int before = (int)(at - copied);
        if (names_process(text, at, is_command))
            used +=
                snprintf(room + used, bytes - used, "%.*s%d", before, copied, ids_to_system(id));
        else if (!is_alone())
            used += snprintf(room + used, bytes - used, "%.*s%d_%d", before, copied, id,
                             link_channel()->simulator);
        else
            continue;
        copied = at + length;
    }
    bool fits = used > 0 && used < bytes && strlen(copied) < bytes - used;
    if (fits)
        memcpy(room + used, copied, strlen(copied) + 1);
    errno = program_errno;
    return fits ? room : text;
}
