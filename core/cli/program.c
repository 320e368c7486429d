#include "core/cli/program.h"

#include "core/cli/compile/cache.h"
#include "core/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

static bool section_needs_libmpisim(Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
        return false;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(data, index, &entry); index++) {
        if (entry.d_tag == DT_NEEDED &&
            g_strcmp0(elf_strptr(elf, header.sh_link, entry.d_un.d_val), "libmpisim.so") == 0)
            return true;
    }
    return false;
}

static bool needs_libmpisim(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool needed = false;
    for (Elf_Scn *section = NULL; !needed && (section = elf_nextscn(elf, section));)
        needed = section_needs_libmpisim(elf, section);
    elf_end(elf);
    close(descriptor);
    return needed;
}

/* A bare name means an executable of the working folder, as it does for mpiexec, or else one on
 * the PATH. */
static char *locate(const char *name, const char *directory)
{
    g_autofree char *base = g_canonicalize_filename(directory ? directory : ".", NULL);
    g_autofree char *local =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(base, name, NULL);
    bool usable = g_file_test(local, G_FILE_TEST_IS_REGULAR) &&
                  (language_of_source(name) || access(local, X_OK) == 0);
    char *on_path = usable || strchr(name, '/') ? NULL : g_find_program_in_path(name);
    return on_path ? on_path : g_steal_pointer(&local);
}

static bool check_usable(const char *path, const char *name, int use, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return refuse(error, "cannot run %s: %s", name, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, "cannot run %s: it is not a regular file", name);
    if (access(path, use) == 0)
        return true;
    if (use == R_OK)
        return refuse(error, "cannot read %s: %s", name, g_strerror(errno));
    return refuse(
        error, "cannot run %s: it is neither executable nor C, C++, Fortran or Lua source", name);
}

bool program_open(struct program *program, char *const *argv, const char *directory, GError **error)
{
    const char *name = argv[0];
    const struct language *language = language_of_source(name);
    g_autofree char *path = locate(name, directory);
    if (!check_usable(path, name, language ? R_OK : X_OK, error))
        return false;
    file_protect(path);

    /* A program that was named by its path sees that same argv[0]. */
    char *executable = language            ? cache_compile(language, name, directory, error)
                       : strchr(name, '/') ? g_strdup(name)
                                           : g_strdup(path);
    if (!executable)
        return false;
    char **arguments = g_strdupv((char **)argv);
    g_free(arguments[0]);
    arguments[0] = executable;
    *program = (struct program){.argv = arguments,
                                .directory = directory,
                                .forkable = needs_libmpisim(language ? executable : path)};
    return true;
}

void program_close(struct program *program)
{
    g_strfreev((char **)program->argv);
    program->argv = NULL;
}
