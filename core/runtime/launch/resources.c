#include "core/runtime/launch/resources.h"

#include "core/system/files.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OWN_DESCRIPTORS = 64,
    OWN_PROCESSES = 16,
    RANKS_PER_DESCRIPTOR = 128, /* for the fork servers: a socket and a listener each */
    RANK_ADDRESS_KIB = 2048,    /* the actors' stacks may take a quarter of `ulimit -v` */
};

static struct rlimit user_descriptors;

/* The number in a file of the kernel's; the largest there is if that has none. */
static int64_t read_limit(const char *path)
{
    g_autofree char *text = NULL;
    bool has_number = g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text);
    return has_number ? strtoll(text, NULL, 10) : INT64_MAX;
}

static int64_t user_limit(int resource)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    return (int64_t)MIN(limit.rlim_cur, INT64_MAX);
}

static bool suffices(int ranks, int64_t needed, int64_t limit, const char *what,
                     const char *setting, GError **error)
{
    if (needed <= limit)
        return true;
    refuse(error,
           "%d ranks need %" G_GINT64_FORMAT " %s, but the limit is %" G_GINT64_FORMAT ": raise %s",
           ranks, needed, what, limit, setting);
    return false;
}

int resources_claim(int ranks, bool forkable, GError **error)
{
    if (user_descriptors.rlim_max == 0)
        getrlimit(RLIMIT_NOFILE, &user_descriptors);
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){user_descriptors.rlim_max, user_descriptors.rlim_max});
    int64_t descriptors = (int64_t)MIN(user_descriptors.rlim_max, INT32_MAX);
    struct rlimit user_processes;
    getrlimit(RLIMIT_NPROC, &user_processes);

    int64_t processes = (int64_t)ranks + OWN_PROCESSES;
    int64_t reserved =
        OWN_DESCRIPTORS + ranks / RANKS_PER_DESCRIPTOR + (forkable ? 0 : 2 * (int64_t)ranks);
    bool enough =
        suffices(ranks, reserved + ranks + 1, descriptors, "open files", "`ulimit -Hn`", error) &&
        suffices(ranks, (int64_t)ranks * RANK_ADDRESS_KIB, user_limit(RLIMIT_AS) / 1024,
                 "KiB of address space", "`ulimit -v`", error) &&
        suffices(ranks, processes,
                 getuid() == 0 ? INT32_MAX : (int64_t)MIN(user_processes.rlim_cur, INT32_MAX),
                 "processes", "`ulimit -u`", error) &&
        suffices(ranks, processes, read_limit("/proc/sys/kernel/pid_max"), "processes",
                 "kernel.pid_max with sysctl", error) &&
        suffices(ranks, processes, read_limit("/proc/sys/kernel/threads-max"), "processes",
                 "kernel.threads-max with sysctl", error);
    return enough ? (int)(descriptors - reserved) : 0;
}

int64_t resources_channel_bytes(void)
{
    const int64_t most = INT64_C(32) << 30;
    int64_t memory = smaller(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                             read_limit("/sys/fs/cgroup/memory.max"));
    int64_t allowed = smaller(user_limit(RLIMIT_AS) / 4, user_limit(RLIMIT_FSIZE));
    return smaller(smaller(most, memory / 4 * 3), allowed) / FILE_MEBIBYTE * FILE_MEBIBYTE;
}

int resources_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void resources_restore(void)
{
    setrlimit(RLIMIT_NOFILE, &user_descriptors);
}
