/* shipped.h: the files that come with mpisim, in the build folder or installed. They are found
 * from the executable, so an installed prefix may be moved. */
#ifndef MPISIM_SHIPPED_H
#define MPISIM_SHIPPED_H

#include <glib.h>

/* A folder of files that users may ask for by name. */
struct shelf {
    const char *noun;   /* "model" */
    const char *folder; /* as in the source tree */
    const char *suffix; /* ".lua" */
};

/* The absolute path of a part of mpisim's MPI, such as "include" or "lib". The caller frees it. */
char *shipped_mpi_path(const char *name);

/* Where a file or folder of the source tree is now. The caller frees the path. */
char *shipped_path(const char *relative);

/* The names on the shelf, in order and without their suffix. */
GStrv shipped_names(const struct shelf *shelf);

/* The path of the shipped file with that name, in any letter case; or else `name` itself, if it
 * looks like a path or there is such a file. An error lists the shelf. */
char *shipped_find(const struct shelf *shelf, const char *name, GError **error);

/* The path that starts mpisim. In the relocatable archive, /proc/self/exe is only its loader. */
char *shipped_command(void);

#endif
