#include "tools/record/environment.h"

#include "core/system/shipped.h"
#include "tools/record/log.h"

#include <stdlib.h>
#include <string.h>

/* Open MPI refuses -x if this names the variables to pass on. */
#define OPEN_MPI_LIST "OMPI_MCA_mca_base_env_list"

static void prepend(GStrv *environment, const char *name, const char *value, const char *separator)
{
    const char *old = g_environ_getenv(*environment, name);
    g_autofree char *joined = g_strjoin(separator, value, old && *old ? old : NULL, NULL);
    *environment = g_environ_setenv(*environment, name, joined, true);
}

/* Other launchers pass the whole environment on to other nodes. */
static bool is_open_mpi_launcher(const char *program)
{
    g_autofree char *found = g_find_program_in_path(program);
    g_autofree char *path = found ? realpath(found, NULL) : NULL;
    if (!path)
        return false;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *sibling = g_build_filename(folder, "ompi_info", NULL);
    return g_strv_contains(ARGUMENTS("orterun", "prterun"), name) ||
           (g_str_equal(name, "mpirun") && g_file_test(sibling, G_FILE_TEST_EXISTS));
}

static bool lists_variables(char *const *argv)
{
    return g_strv_contains((const char *const *)argv, "mca_base_env_list");
}

struct recording_command recording_command_new(char *const *argv, const char *folder)
{
    g_autofree char *library = shipped_mpi_path("record/libmpisim_record.so");
    /* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not. */
    bool has_space = strchr(library, ' ');
    g_autofree char *library_folder = g_path_get_dirname(library);
    GStrv environment = g_environ_setenv(g_get_environ(), LOG_FOLDER_VARIABLE, folder, true);
    prepend(&environment, "LD_PRELOAD", has_space ? strrchr(library, '/') + 1 : library, ":");
    if (has_space)
        prepend(&environment, "LD_LIBRARY_PATH", library_folder, ":");

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, argv[0]);
    const char *const *names =
        ARGUMENTS(LOG_FOLDER_VARIABLE, "LD_PRELOAD", has_space ? "LD_LIBRARY_PATH" : NULL);
    bool takes_options = is_open_mpi_launcher(argv[0]) && !lists_variables(argv);
    for (; *names; names++) {
        if (g_getenv(OPEN_MPI_LIST))
            prepend(&environment, OPEN_MPI_LIST, *names, ";");
        else if (takes_options)
            g_strv_builder_add_many(words, "-x", *names, NULL);
    }
    g_strv_builder_addv(words, (const char **)argv + 1);
    return (struct recording_command){g_strv_builder_end(words), environment};
}

void recording_command_clear(struct recording_command *command)
{
    g_strfreev(command->argv);
    g_strfreev(command->environment);
}
