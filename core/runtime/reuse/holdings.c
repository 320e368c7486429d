#include "core/runtime/reuse/holdings.h"

#include "core/runtime/watchdog/activity.h"

#include <glib.h>
#include <stdlib.h>
#include <time.h>

struct given_files given_files_of(const int streams[FORK_DESCRIPTORS])
{
    struct given_files given = {0};
    for (int i = 0; i < FORK_DESCRIPTORS; i++)
        fstat(streams[i], &given.files[i]);
    return given;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool has_line(int pid, const char *task, const char *name, const char *pattern)
{
    g_autofree char *text = activity_read(pid, task, name);
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool forks_whole(int pid)
{
    /* The C library shares its table of character sets, which nobody writes. */
    static const char SHARED_OR_LOST[] =
        "^\\S+ [r-][w-][x-]s (?!.*(memfd:mpisim |/gconv/))|^VmFlags:.* (dc|wf) ";
    return !has_line(pid, NULL, "smaps", SHARED_OR_LOST) &&
           !has_line(pid, NULL, "status", "^(SigPnd|ShdPnd):.*[1-9a-f]") &&
           !has_line(pid, DECIMAL(pid), "children", "\\d");
}

int holdings_spare_descriptor(int pid, const struct given_files *given)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
    int spare = 0, streams = 0;
    for (const char *name; descriptors && (name = g_dir_read_name(descriptors));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int number = (int)strtol(name, NULL, 10);
        struct stat file;
        if (stat(path, &file) != 0)
            return 0;
        if (number < FORK_STREAMS)
            streams += is_same_file(&file, &given->files[number]);
        else if (spare == 0 && is_same_file(&file, &given->files[FORK_SPARE]))
            spare = number;
        else if (!S_ISCHR(file.st_mode))
            return 0;
    }
    return streams == FORK_STREAMS && forks_whole(pid) ? spare : 0;
}

int64_t holdings_private_bytes(int pid)
{
    static const char FIELD[] = "\nRssAnon:";
    g_autofree char *status = activity_read(pid, NULL, "status");
    const char *found = strstr(status, FIELD);
    return found ? strtoll(found + strlen(FIELD), NULL, 10) * 1024 : 0;
}

int64_t holdings_processor_us(int pid)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}
