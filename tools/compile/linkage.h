/* linkage.h: how an executable comes by its MPI, and how to make that mpisim's. */
#ifndef MPISIM_LINKAGE_H
#define MPISIM_LINKAGE_H

#include <stdbool.h>

enum linkage {
    LINKAGE_OWN,     /* it was built with mpisim */
    LINKAGE_SHARED,  /* it names a library that one of ours stands in for */
    LINKAGE_STATIC,  /* it contains a real MPI */
    LINKAGE_UNKNOWN, /* a script or interpreter, say, which may load one later */
};

enum linkage linkage_of(const char *path);

/* Whether the file is an executable or a library, whatever its name suggests. */
bool linkage_is_binary(const char *path);

/* Whether the executable itself calls MPI_Rsend or one of its kin, in any language. */
bool linkage_has_ready_sends(const char *path);

/* The "NAME=value" settings that put our libraries into a process and all that it starts. The
 * caller frees them. */
char **linkage_variables(void);

#endif
