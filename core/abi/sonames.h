/* sonames.h: the MPI libraries that programs ask for, and the ones of ours that stand in. */
#ifndef MPISIM_SONAMES_H
#define MPISIM_SONAMES_H

#include "core/common/base.h"

#define OWN_LIBRARY "libmpisim.so"
#define SELECTOR_LIBRARY "libmpisim-selector.so"

/* In the pattern, "*" stands for any text, and the name may go on with a minor version. The
 * selector has no C library, and so no fnmatch. */
static inline bool soname_matches(const char *pattern, const char *name)
{
    for (; *pattern != '*'; pattern++, name++) {
        if (!*pattern)
            return !*name || *name == '.';
        if (*pattern != *name)
            return false;
    }
    while (!soname_matches(pattern + 1, name))
        if (!*name++)
            return false;
    return true;
}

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
        /* MVAPICH 3 and 4 */
        {"libmpi.so.0", mpich},
        {"libmpifort.so.0", mpich},
        {"libmpicxx.so.0", mpich},
        /* Cray's have the compiler in their names, as in libmpi_gnu_112 and libmpich_cray */
        {"libmpi_*.so.12", mpich},
        {"libmpifort_*.so.12", mpich},
        {"libmpicxx_*.so.12", mpich},
        {"libmpich*_*.so.3", mpich},
        {"libmpi.so.40", openmpi},
        {"libmpi_mpifh.so.40", openmpi},
        {"libmpi_usempi_ignore_tkr.so.40", openmpi},
        {"libmpi_usempif08.so.40", openmpi},
        {"libmpi_cxx.so.40", openmpi},
    };
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (soname_matches(stand_ins[i][0], name))
            return stand_ins[i][1];
    return NULL;
}

#endif
