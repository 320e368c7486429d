#include "core/cli/home.h"

#include <glib.h>

char *home_path(const char *name)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable ? executable : ".");
    g_autofree char *built = g_build_filename(folder, MPISIM_BUILT_HOME, NULL);
    g_autofree char *installed = g_build_filename(folder, MPISIM_INSTALLED_HOME, NULL);
    return g_canonicalize_filename(name,
                                   g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed);
}
