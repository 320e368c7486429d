#include "tools/compile/flang.h"

#include "core/system/cache_folder.h"
#include "core/system/files.h"
#include "core/system/shipped.h"
#include "core/system/subprocess.h"
#include "tools/compile/compiler.h"

#include <errno.h>
#include <stdio.h>

static bool run_in(const char *folder, const char *const *words, GError **error)
{
    g_auto(Subprocess) step = {.argv = words, .directory = folder, .captures = true};
    return subprocess_run(&step, error) &&
           (subprocess_succeeded(&step) || refuse(error, "%s", g_strchomp(step.err->str)));
}

/* Several compilations may do this at once, and the first to finish wins. */
static bool compile_into(const char *folder, const GPtrArray *line, GError **error)
{
    g_autofree char *scratch = g_strconcat(folder, ".XXXXXX", NULL);
    if (!g_mkdtemp(scratch))
        return refuse(error, "cannot make %s: %s", scratch, g_strerror(errno));
    bool made = run_in(scratch, (const char *const *)line->pdata, error) &&
                run_in(scratch, ARGUMENTS("ar", "rcs", "libmpisim_flang.a", "mpi.o"), error) &&
                (rename(scratch, folder) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
                 refuse(error, "cannot make %s: %s", folder, g_strerror(errno)));
    file_remove_tree(scratch);
    return made;
}

char *flang_module_folder(const struct language *language, GError **error)
{
    g_autoptr(GPtrArray) line = flags_new();
    g_autofree char *cache = cache_folder_require("programs", error);
    if (!cache || !compiler_add_command(language, line, error))
        return NULL;
    g_autofree char *source = shipped_mpi_path("include/mpi-flang.f90");
    g_autofree char *compiler = g_find_program_in_path(line->pdata[0]);
    flags_add(line, ARGUMENTS("-c", "-fPIC", "-o", "mpi.o", source));
    if (compiler) { /* it runs in another folder */
        g_free(line->pdata[0]);
        line->pdata[0] = g_canonicalize_filename(compiler, NULL);
    }

    g_autoptr(GString) description = g_string_new(NULL);
    for (guint index = 0; index < line->len; index++)
        cache_describe_text(description, line->pdata[index]);
    cache_describe_file(description, compiler);
    cache_describe_file(description, source);
    g_autofree char *digest = cache_digest(description);
    g_autofree char *folder = g_build_filename(cache, digest, NULL);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR) && !compile_into(folder, line, error)) {
        g_prefix_error(error, "cannot compile the module mpi with flang: ");
        return NULL;
    }
    cache_folder_touch(folder);
    return g_steal_pointer(&folder);
}
