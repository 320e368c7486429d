/* A parent and the copy of itself that it spawns. */
#ifndef LITMUS_FAMILY_H
#define LITMUS_FAMILY_H

#include "litmus.h"

static int is_child;

/* Returns the intercommunicator between the two. */
static inline MPI_Comm start_family(int argc, char **argv)
{
    MPI_Comm link;
    initialize(argc, argv);
    MPI_Comm_get_parent(&link);
    is_child = link != MPI_COMM_NULL;
    if (is_child) {
        role = "child";
    } else {
        needs("a working MPI_Comm_spawn");
        MPI_Comm_spawn(argv[0], argv + 1, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link,
                       MPI_ERRCODES_IGNORE);
        ready();
    }
    dawdle();
    return link;
}

#endif
