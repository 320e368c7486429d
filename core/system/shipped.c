#include "core/system/shipped.h"

#include "core/system/files.h"

/* `built` and `installed` lead from the executable's folder to the one that holds `name`. */
static char *locate(const char *built, const char *installed, const char *name)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable ? executable : "/");
    g_autofree char *mark_of_build = g_build_filename(folder, "meson-info", NULL);
    bool is_build = g_file_test(mark_of_build, G_FILE_TEST_IS_DIR);
    g_autofree char *holder = g_build_filename(folder, is_build ? built : installed, NULL);
    return g_canonicalize_filename(name, holder);
}

char *shipped_mpi_path(const char *name)
{
    return locate("mpi", MPISIM_INSTALLED_MPI, name);
}

char *shipped_command(void)
{
    g_autofree char *link = shipped_mpi_path("bin/mpiexec");
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *target = g_file_read_link(link, NULL);
    return g_canonicalize_filename(target ? target : link, folder);
}

char *shipped_path(const char *relative)
{
    return locate("share", MPISIM_INSTALLED_DATA, relative);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv shipped_names(const struct shelf *shelf)
{
    g_autofree char *path = shipped_path(shelf->folder);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, shelf->suffix))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(shelf->suffix)));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

char *shipped_find(const struct shelf *shelf, const char *name, GError **error)
{
    if (strpbrk(name, "./"))
        return g_strdup(name);
    g_auto(GStrv) names = shipped_names(shelf);
    for (char **each = names; *each; each++) {
        if (g_ascii_strcasecmp(*each, name) == 0) {
            g_autofree char *folder = shipped_path(shelf->folder);
            return g_strconcat(folder, "/", *each, shelf->suffix, NULL);
        }
    }
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return g_strdup(name);

    g_autofree char *list = g_strjoinv(", ", names);
    refuse(error, "there is no %s '%s': give a file, or one of %s", shelf->noun, name, list);
    return NULL;
}
