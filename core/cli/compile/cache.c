#include "core/cli/compile/cache.h"

#include "core/cli/compile/build.h"
#include "core/cli/compile/watch.h"
#include "core/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DAY_SECONDS = 24 * 60 * 60, KEPT_DAYS = 14, DIGEST_LETTERS = 32 };

struct recipe {
    struct build build;
    char *cache;
    char *digest;
    char *name;        /* of the executable */
    char *inputs_file; /* RECIPE.inputs */
};

static bool make_private(const char *folder)
{
    struct stat status;
    return g_mkdir_with_parents(folder, S_IRWXU) == 0 && lstat(folder, &status) == 0 &&
           S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IRWXG | S_IRWXO)) && access(folder, W_OK) == 0;
}

/* Batch nodes and containers often have no home to write to. */
static char *open_cache(GError **error)
{
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "mpisim", "programs", NULL);
    g_autofree char *spare = g_strdup_printf("%s/mpisim-programs-%u", g_get_tmp_dir(), geteuid());
    const char *chosen = make_private(usual) ? usual : make_private(spare) ? spare : NULL;
    if (chosen)
        return g_canonicalize_filename(chosen, NULL);
    refuse(error, "cannot make %s a private folder for compiled programs; set XDG_CACHE_HOME",
           usual);
    return NULL;
}

static bool is_older(const char *path, time_t days)
{
    struct stat status;
    return stat(path, &status) != 0 || status.st_mtime < time(NULL) - days * DAY_SECONDS;
}

static void prune_daily(const char *cache)
{
    g_autofree char *stamp = g_build_filename(cache, "pruned", NULL);
    if (!is_older(stamp, 1) || !g_file_set_contents(stamp, "", 0, NULL))
        return;
    g_autoptr(GDir) folder = g_dir_open(cache, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(cache, name, NULL);
        if (is_older(path, KEPT_DAYS))
            file_remove_tree(path);
    }
}

static void describe_text(GString *description, const char *text)
{
    g_string_append(description, text ? text : "");
    g_string_append_c(description, '\0');
}

/* The change time moves whatever is done to a file, and no tool can set it back. */
static void describe_file(GString *description, const char *path)
{
    struct stat status;
    describe_text(description, path);
    if (path && stat(path, &status) == 0)
        g_string_append_printf(description, "%ju %jd %jd.%ld", (uintmax_t)status.st_ino,
                               (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                               status.st_ctim.tv_nsec);
}

static char *digest_of(const GString *description)
{
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, description->str,
                                                 (gssize)description->len);
    digest[DIGEST_LETTERS] = '\0';
    return digest;
}

static char *recipe_digest(const struct build *build)
{
    static const char *const search_paths[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                               "LIBRARY_PATH"};
    g_autoptr(GString) description = g_string_new(MPISIM_VERSION);
    describe_text(description, build->directory);
    for (guint index = 0; index < build->command->len; index++)
        describe_text(description, build->command->pdata[index]);
    for (size_t index = 0; index < COUNT_OF(search_paths); index++)
        describe_text(description, g_getenv(search_paths[index]));
    g_autofree char *compiler = g_find_program_in_path(build->command->pdata[0]);
    describe_file(description, compiler);
    g_autofree char *hooks = watch_library_path();
    describe_file(description, hooks);
    return digest_of(description);
}

/* Without a list of inputs, no earlier version can be trusted. */
static char *version_folder(const struct recipe *recipe, char *const *inputs)
{
    g_autoptr(GString) description = g_string_new(recipe->digest);
    if (!*inputs)
        g_string_append_printf(description, "%" G_GINT64_FORMAT, g_get_real_time());
    for (; *inputs; inputs++) {
        describe_file(description, *inputs);
        file_protect(*inputs);
    }
    g_autofree char *digest = digest_of(description);
    return g_build_filename(recipe->cache, digest, NULL);
}

static char *find_current(const struct recipe *recipe)
{
    g_autofree char *listed = NULL;
    if (!g_file_get_contents(recipe->inputs_file, &listed, NULL, NULL))
        return NULL;
    g_auto(GStrv) inputs = g_strsplit(listed, "\n", -1);
    g_autofree char *folder = version_folder(recipe, inputs);
    g_autofree char *executable = g_build_filename(folder, recipe->name, NULL);
    if (access(executable, X_OK) != 0)
        return NULL;
    utimensat(AT_FDCWD, folder, NULL, 0);
    utimensat(AT_FDCWD, recipe->inputs_file, NULL, 0);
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
static char *compile_in(const struct recipe *recipe, const char *scratch, GError **error)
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

static char *compile_anew(const struct recipe *recipe, GError **error)
{
    prune_daily(recipe->cache);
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

static char *find_or_compile(struct recipe *recipe, GError **error)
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

char *cache_compile(const struct language *language, const char *source, const char *directory,
                    GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(directory ? directory : ".", NULL);
    struct recipe recipe = {
        .build = {.language = language, .source = source, .directory = absolute},
        .name = executable_name(source),
    };
    bool ready = build_plan(&recipe.build, error) && (recipe.cache = open_cache(error));
    char *executable = ready ? find_or_compile(&recipe, error) : NULL;
    g_ptr_array_unref(recipe.build.command);
    g_free(recipe.cache);
    g_free(recipe.digest);
    g_free(recipe.name);
    g_free(recipe.inputs_file);
    return executable;
}
