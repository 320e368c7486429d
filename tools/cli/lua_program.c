#include "tools/cli/lua_program.h"

#include "core/system/shipped.h"
#include "scenarios/director/scenario.h"

char *lua_program_find(const char *name, const char *directory)
{
    size_t length = strlen(name), suffix = strlen(scenario_shelf.suffix);
    if (length <= suffix || g_ascii_strcasecmp(name + length - suffix, scenario_shelf.suffix) != 0)
        return NULL;
    g_autofree char *own = directory ? g_canonicalize_filename(name, directory) : g_strdup(name);
    g_autofree char *stem = g_strndup(name, length - suffix);
    g_auto(GStrv) library = shipped_names(&scenario_shelf);
    if (!g_file_test(own, G_FILE_TEST_EXISTS) && g_strv_contains((const char **)library, stem))
        return shipped_find(&scenario_shelf, stem, NULL);
    return g_steal_pointer(&own);
}

void lua_program_open(struct program *program, const char *path, char *const *argv,
                      const char *directory)
{
    g_autofree char *interpreter = shipped_mpi_path("lib/mpisim-lua");
    g_autofree char *modules = shipped_path(".");
    g_autofree char *options = g_canonicalize_filename(path, NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, interpreter, modules, options, "", NULL);
    g_strv_builder_addv(command, (const char **)argv + 1);
    *program = (struct program){
        .argv = g_strv_builder_end(command), .directory = directory, .forkable = true};
}
