#include "tools/compile/program.h"

#include "checker/text/terminal.h"
#include "core/system/files.h"
#include "tools/compile/build.h"
#include "tools/compile/cache.h"
#include "tools/compile/linkage.h"
#include "tools/compile/sources.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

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

static char **environment_of(const char *path)
{
    return linkage_of(path) == LINKAGE_OWN ? NULL : linkage_variables();
}

bool program_open(struct program *program, char *const *argv, const char *directory, GError **error)
{
    const char *name = argv[0];
    g_autofree char *path = locate(name, directory);
    bool is_binary = g_file_test(path, G_FILE_TEST_IS_REGULAR) && linkage_is_binary(path);
    const struct language *language = is_binary ? NULL : language_of_source(name);
    if (!check_usable(path, name, language ? R_OK : X_OK, error))
        return false;
    file_protect(path);

    char *const *rest = argv + 1;
    g_auto(GStrv) sources = language ? sources_of_command(argv, directory, &rest) : NULL;
    /* A program that was named by its path sees that same argv[0]. */
    char *executable = language ? cache_compile(language, name, sources, directory, error)
                       : strchr(name, '/') ? g_strdup(name)
                                           : g_strdup(path);
    const struct language *other = language && *rest ? language_of_source(*rest) : NULL;
    if (!executable && other && other != language)
        g_prefix_error(error,
                       "%s is an argument here: to mix %s and %s, build with `mpisim %s -c` "
                       "and `mpisim %s`, and run the executable\n",
                       *rest, language->name, other->name, other->command, language->command);
    if (!executable)
        return false;
    enum linkage linkage = linkage_of(language ? executable : path);
    if (linkage == LINKAGE_STATIC) {
        g_free(executable);
        return refuse(error,
                      "cannot check %s: a real MPI library is linked into it statically\n"
                      "link it with the shared MPICH or Open MPI, or build it with `mpisim cc`",
                      name);
    }
    char **arguments = g_strdupv((char **)rest - 1);
    g_free(arguments[0]);
    arguments[0] = executable;
    *program = (struct program){.argv = arguments,
                                .directory = directory,
                                .environment = linkage == LINKAGE_OWN ? NULL : linkage_variables(),
                                .environment_of_spawned = environment_of,
                                .forkable = linkage != LINKAGE_UNKNOWN};
    return true;
}

bool program_open_several(struct program *program, char *const *argv, const GArray *ranks,
                          const char *directory, GError **error)
{
    for (guint i = 0; i < ranks->len; i++) {
        g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(1, NULL, true);
        for (; *argv && !g_str_equal(*argv, ":"); argv++)
            g_ptr_array_add(command, *argv);
        bool is_last = i + 1 == ranks->len;
        if (command->len == 0 || is_last != !*argv)
            return refuse(error, "--programs needs %u commands, with ':' between them", ranks->len);
        if (g_str_has_suffix(command->pdata[0], ".lua"))
            return refuse(error, "a Lua program cannot be one of several in a job");
        if (!program_open(program, (char **)command->pdata, directory, error))
            return false;
        program->forkable = false;
        program->ranks = g_array_index(ranks, int, i);
        if (!is_last) {
            program = program->next = g_new0(struct program, 1);
            argv++;
        }
    }
    return true;
}

void program_show_warnings(const struct program *program)
{
    g_autofree char *path = g_strconcat(program->argv[0], BUILD_WARNINGS_SUFFIX, NULL);
    g_autofree char *warnings = NULL;
    if (g_strcmp0(g_getenv("MPISIM_WARNINGS"), "0") == 0 ||
        !g_file_get_contents(path, &warnings, NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(warnings), "\n", -1);
    for (char **line = lines; *line; line++)
        say(VOICE_PLAIN, "%s", *line);
}

void program_close(struct program *program)
{
    for (struct program *other = g_steal_pointer(&program->next), *next; other; other = next) {
        next = other->next;
        g_strfreev((char **)other->argv);
        g_strfreev((char **)other->environment);
        g_free(other);
    }
    g_strfreev((char **)program->argv);
    g_strfreev((char **)program->environment);
    program->argv = program->environment = NULL;
}
