/* linkage.h: how an executable comes by its MPI, and how to make that mpisim's. */
#ifndef MPISIM_LINKAGE_H
#define MPISIM_LINKAGE_H

enum linkage {
    LINKAGE_OWN,     /* it was built with mpisim */
    LINKAGE_SHARED,  /* it names a library that one of ours stands in for */
    LINKAGE_STATIC,  /* it contains a real MPI */
    LINKAGE_UNKNOWN, /* a script or interpreter, say, which may load one later */
};

enum linkage linkage_of(const char *path);

/* The "NAME=value" settings that put our libraries into a process and all that it starts. The
 * caller frees them. */
char **linkage_variables(void);

#endif
