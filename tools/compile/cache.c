#include "tools/compile/cache.h"

#include "core/system/cache_folder.h"
#include "core/system/files.h"
#include "tools/compile/build.h"
#include "tools/compile/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct cache_entry {
    struct build build;
    char *cache;
    char *digest;
    char *name;        /* of the executable */
    char *inputs_file; /* RECIPE.inputs */
};

static char *recipe_digest(const struct build *build)
{
    static const char *const search_paths[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                               "LIBRARY_PATH"};
    g_autoptr(GString) description = g_string_new(MPISIM_VERSION);
    cache_describe_text(description, build->directory);
    for (guint index = 0; index < build->command->len; index++)
        cache_describe_text(description, build->command->pdata[index]);
    for (size_t index = 0; index < COUNT_OF(search_paths); index++)
        cache_describe_text(description, g_getenv(search_paths[index]));
    g_autofree char *compiler = g_find_program_in_path(build->command->pdata[0]);
    cache_describe_file(description, compiler);
    g_autofree char *hooks = watch_library_path();
    cache_describe_file(description, hooks);
    return cache_digest(description);
}

/* Without a list of inputs, no earlier version can be trusted. */
static char *version_folder(const struct cache_entry *recipe, char *const *inputs)
{
    g_autoptr(GString) description = g_string_new(recipe->digest);
    if (!*inputs)
        g_string_append_printf(description, "%" G_GINT64_FORMAT, g_get_real_time());
    for (; *inputs; inputs++) {
        cache_describe_file(description, *inputs);
        file_protect(*inputs);
    }
    g_autofree char *digest = cache_digest(description);
    return g_build_filename(recipe->cache, digest, NULL);
}

static char *find_current(const struct cache_entry *recipe)
{
    g_autofree char *listed = NULL;
    if (!g_file_get_contents(recipe->inputs_file, &listed, NULL, NULL))
        return NULL;
    g_auto(GStrv) inputs = g_strsplit(listed, "\n", -1);
    g_autofree char *folder = version_folder(recipe, inputs);
    g_autofree char *executable = g_build_filename(folder, recipe->name, NULL);
    if (access(executable, X_OK) != 0)
        return NULL;
    cache_folder_touch(folder);
    cache_folder_touch(recipe->inputs_file);
    return g_steal_pointer(&executable);
}

static bool any_changed_since(char *const *paths, gint64 start_us)
{
    struct stat status;
    for (; *paths; paths++) {
        if (stat(*paths, &status) != 0 ||
            status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 > start_us)
            return true;
    }
    return false;
}

/* The list is written in place, because it is also the lock. If that is cut short, the list names
 * no version that exists. */
static char *compile_in(const struct cache_entry *recipe, const char *scratch, GError **error)
{
    g_autofree char *output = g_build_filename(scratch, recipe->name, NULL);
    gint64 start_us = g_get_real_time();
    g_auto(GStrv) inputs = build_run(&recipe->build, output, error);
    if (!inputs)
        return NULL;
    char *const *trusted = any_changed_since(inputs, start_us) ? (char *[]){NULL} : inputs;
    g_autofree char *folder = version_folder(recipe, trusted);
    if (rename(scratch, folder) != 0 && errno != ENOTEMPTY && errno != EEXIST) {
        refuse(error, "cannot make %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    g_autofree char *listed = g_strjoinv("\n", (char **)trusted);
    g_file_set_contents_full(recipe->inputs_file, listed, -1, G_FILE_SET_CONTENTS_NONE,
                             S_IRUSR | S_IWUSR, NULL);
    return g_build_filename(folder, recipe->name, NULL);
}

static char *compile_anew(const struct cache_entry *recipe, GError **error)
{
    cache_folder_prune(recipe->cache);
    g_autofree char *scratch = g_strdup_printf("%s/%s.new", recipe->cache, recipe->digest);
    file_remove_tree(scratch);
    if (mkdir(scratch, S_IRWXU) != 0) {
        refuse(error, "cannot make %s: %s", scratch, g_strerror(errno));
        return NULL;
    }
    char *executable = compile_in(recipe, scratch, error);
    file_remove_tree(scratch);
    return executable;
}

static char *find_or_compile(struct cache_entry *recipe, GError **error)
{
    recipe->digest = recipe_digest(&recipe->build);
    recipe->inputs_file = g_strdup_printf("%s/%s.inputs", recipe->cache, recipe->digest);
    int lock = open(recipe->inputs_file, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    char *executable = NULL;
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        refuse(error, "cannot lock %s: %s", recipe->inputs_file, g_strerror(errno));
    else if (!(executable = find_current(recipe)))
        executable = compile_anew(recipe, error);
    if (lock >= 0)
        close(lock);
    return executable;
}

static char *executable_name(const char *source)
{
    char *name = g_path_get_basename(source);
    char *suffix = strrchr(name, '.');
    if (suffix > name)
        *suffix = '\0';
    return name;
}

char *cache_compile(const struct language *language, const char *source, char *const *sources,
                    const char *directory, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(directory ? directory : ".", NULL);
    struct cache_entry recipe = {
        .build = {.language = language,
                  .source = source,
                  .sources = sources,
                  .directory = absolute},
        .name = executable_name(source),
    };
    bool ready = build_plan(&recipe.build, error) &&
                 (recipe.cache = cache_folder_require("programs", error));
    char *executable = ready ? find_or_compile(&recipe, error) : NULL;
    g_ptr_array_unref(recipe.build.command);
    g_free(recipe.cache);
    g_free(recipe.digest);
    g_free(recipe.name);
    g_free(recipe.inputs_file);
    return executable;
}
