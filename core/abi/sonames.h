/* sonames.h: the MPI libraries that programs ask for, and the ones of ours that stand in. */
#ifndef MPISIM_SONAMES_H
#define MPISIM_SONAMES_H

#include "core/common/base.h"

#include <string.h>

#define OWN_LIBRARY "libmpisim.so"
#define SELECTOR_LIBRARY "libmpisim-selector.so"

/* The file of ours for a library's name, which may go on with a minor version; or NULL. */
static inline const char *soname_stand_in(const char *name)
{
    static const char mpich[] = "libmpisim-mpich.so", openmpi[] = "libmpisim-openmpi.so";
    static const char *const stand_ins[][2] = {
        {OWN_LIBRARY, OWN_LIBRARY},
        {"libmpi_abi.so.1", "libmpi_abi.so.1"},
        {"libmpich.so.12", mpich},
        {"libmpichfort.so.12", mpich},
        {"libmpichcxx.so.12", mpich},
        {"libmpi.so.12", mpich},
        {"libmpifort.so.12", mpich},
        {"libmpicxx.so.12", mpich},
        {"libmpi.so.40", openmpi},
        {"libmpi_mpifh.so.40", openmpi},
        {"libmpi_usempi_ignore_tkr.so.40", openmpi},
        {"libmpi_usempif08.so.40", openmpi},
        {"libmpi_cxx.so.40", openmpi},
    };
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
        size_t length = strlen(stand_ins[i][0]);
        if (strncmp(name, stand_ins[i][0], length) == 0 && (!name[length] || name[length] == '.'))
            return stand_ins[i][1];
    }
    return NULL;
}

#endif
