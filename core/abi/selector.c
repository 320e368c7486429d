/* selector.c: has the loader take mpisim's libraries in place of a real MPI's.
 * It is an auditor (see rtld-audit(7)), so it is asked about every library that a process or its
 * children look for: at start-up or by dlopen, and before RPATH has its say. */
#include "core/abi/sonames.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const real_libraries[] = {
    "libmpi.so*",       "libmpich.so*",    "libmpi_abi.so*",    "libmpi_mpifh.so*",
    "libmpi_cray*.so*", "libmpi_gnu*.so*", "libmpi_intel*.so*", "libmpi_ibm.so*",
};

EXPORT unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* The loader is done with the result before it asks again. */
static char *beside_selector(const char *file)
{
    static char path[PATH_MAX];
    Dl_info self;
    dladdr(path, &self);
    int folder_length = (int)(basename(self.dli_fname) - self.dli_fname);
    snprintf(path, sizeof path, "%.*s%s", folder_length, self.dli_fname, file);
    return path;
}

/* Each rank would be a job of its own there, and nothing would be checked. */
static void refuse_if_real(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(real_libraries); i++) {
        if (fnmatch(real_libraries[i], basename(path), 0) == 0) {
            dprintf(STDERR_FILENO, "mpisim: %s is an MPI library whose ABI mpisim does not have\n",
                    path);
            _exit(2);
        }
    }
}

EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    if (strncmp(basename(name), "libmpi", strlen("libmpi")) != 0)
        return (char *)name;
    const char *stand_in = soname_stand_in(basename(name));

    /* Only the file that a name such as libmpi.so leads to tells its version. */
    static char target[PATH_MAX];
    if (!stand_in && strchr(name, '/') && realpath(name, target)) {
        stand_in = soname_stand_in(basename(target));
        if (!stand_in)
            refuse_if_real(target);
    }
    return stand_in ? beside_selector(stand_in) : (char *)name;
}
