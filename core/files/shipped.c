#include "core/files/shipped.h"

#include "core/files/files.h"

char *shipped_path(const char *relative)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(executable ? executable : "");
    g_autofree char *built = g_build_filename(home, "share", NULL);
    g_autofree char *installed = g_build_filename(home, MPISIM_INSTALLED_DATA, NULL);
    return g_canonicalize_filename(relative,
                                   g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed);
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
