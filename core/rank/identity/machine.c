#include "core/rank/identity/machine.h"

#include "core/rank/call/next.h"
#include "core/rank/process/role.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

extern void fftw_set_timelimit(double seconds) __attribute__((weak));
extern void fftwf_set_timelimit(double seconds) __attribute__((weak));

void machine_stop_tuning(void)
{
    if (fftw_set_timelimit && role_is_simulated())
        fftw_set_timelimit(0);
    if (fftwf_set_timelimit && role_is_simulated())
        fftwf_set_timelimit(0);
}

/* Programs size their work by what is free, so that is not all there is. */
EXPORT int
sysinfo(struct sysinfo *info) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    int result = NEXT(sysinfo)(info);
    if (result == 0 && role_is_simulated())
        *info = (struct sysinfo){.totalram = info->totalram,
                                 .freeram = info->totalram / 2,
                                 .procs = 1,
                                 .mem_unit = info->mem_unit};
    return result;
}

int machine_open(const char *path)
{
    struct sysinfo system;
    if (!path || strcmp(path, "/proc/meminfo") != 0 || !role_is_simulated() ||
        sysinfo(&system) != 0)
        return -1;
    unsigned long total = system.totalram * system.mem_unit / 1024;
    unsigned long unused = system.freeram * system.mem_unit / 1024;
    const struct {
        const char *name;
        unsigned long kibibytes;
    } lines[] = {{"MemTotal:", total},
                 {"MemFree:", unused},
                 {"MemAvailable:", unused},
                 {"Buffers:"},
                 {"Cached:"},
                 {"SwapCached:"},
                 {"Active:", total - unused},
                 {"Inactive:"},
                 {"SwapTotal:"},
                 {"SwapFree:"},
                 {"Shmem:"},
                 {"Slab:"},
                 {"SReclaimable:"}};
    int descriptor = memfd_create("meminfo", MFD_CLOEXEC);
    if (descriptor < 0)
        return -1;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        dprintf(descriptor, "%-15s %8lu kB\n", lines[i].name, lines[i].kibibytes);
    lseek(descriptor, 0, SEEK_SET);
    return descriptor;
}
