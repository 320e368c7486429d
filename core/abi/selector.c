/* selector.c: has the loader take mpisim's libraries in place of a real MPI's.
 * It is an auditor (see rtld-audit(7)), so it is asked about every library that a process or its
 * children look for: at start-up or by dlopen, and before RPATH has its say.
 * It does without the C library: an auditor would get a second copy of that, which valgrind
 * takes for the program's, and then reports dozens of errors. */
#include "core/abi/sonames.h"
#include "core/common/system_call.h"

#include <fcntl.h>
#include <link.h>
#include <linux/limits.h>
#include <unistd.h>

static const char *const real_libraries[] = {
    "libmpi.so*",       "libmpich.so*",    "libmpi_abi.so*",    "libmpi_mpifh.so*",
    "libmpi_cray*.so*", "libmpi_gnu*.so*", "libmpi_intel*.so*", "libmpi_ibm.so*",
};

EXPORT unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static const char *file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        name = *path == '/' ? path + 1 : name;
    return name;
}

/* Copies up to the end of the text or `stop`, and returns the new end. */
static char *append(char *end, const char *text, char stop)
{
    for (int count = 0; *text && *text != stop && count < PATH_MAX; count++)
        *end++ = *text++;
    *end = '\0';
    return end;
}

/* The selector's own path, whose last part is replaced for each answer. The loader is done with
 * one before it asks again. */
static char own_path[2 * PATH_MAX];

__attribute__((constructor)) static void find_own_path(int argc, char **argv, char **environment)
{
    for (; *environment; environment++) {
        if (!soname_matches("LD_AUDIT=*", *environment))
            continue;
        for (const char *rest = *environment + sizeof "LD_AUDIT" - 1; *rest;) {
            rest += 1 + (append(own_path, rest + 1, ':') - own_path);
            if (soname_matches(SELECTOR_LIBRARY, file_name(own_path)))
                return;
        }
    }
}

/* Like realpath. */
static bool resolve(const char *path, char target[PATH_MAX])
{
    long file = system_call(SYS_openat, AT_FDCWD, (long)path, O_PATH | O_CLOEXEC, 0);
    if (file < 0)
        return false;
    char link[64], digits[DECIMAL_BYTES], *first = digits + sizeof digits - 1;
    *first = '\0';
    long rest = file;
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    append(append(link, "/proc/self/fd/", 0), first, 0);
    long length = system_call(SYS_readlinkat, AT_FDCWD, (long)link, (long)target, PATH_MAX - 1);
    system_call(SYS_close, file, 0, 0, 0);
    target[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* Each rank would be a job of its own there, and nothing would be checked. */
static void refuse_if_real(const char *path)
{
    static char text[2 * PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(real_libraries); i++) {
        if (soname_matches(real_libraries[i], file_name(path))) {
            const char *end = append(append(append(text, "mpisim: ", 0), path, 0),
                                     " is an MPI library whose ABI mpisim does not have\n", 0);
            system_call(SYS_write, STDERR_FILENO, (long)text, end - text, 0);
            system_call(SYS_exit_group, 2, 0, 0, 0);
        }
    }
}

EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    if (!soname_matches("libmpi*", file_name(name)))
        return (char *)name;
    const char *stand_in = soname_stand_in(file_name(name));

    /* Only the file that a name such as libmpi.so leads to tells its version. */
    static char target[PATH_MAX];
    if (!stand_in && file_name(name) != name && resolve(name, target)) {
        stand_in = soname_stand_in(file_name(target));
        if (!stand_in)
            refuse_if_real(target);
    }
    if (!stand_in)
        return (char *)name;
    append((char *)file_name(own_path), stand_in, 0);
    return own_path;
}
