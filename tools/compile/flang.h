/* flang.h: the module `mpi` for flang, which cannot read gfortran's. Each version of flang has a
 * format of its own, so the module is compiled at its first use, and kept in the cache. */
#ifndef MPISIM_FLANG_H
#define MPISIM_FLANG_H

#include "tools/compile/language.h"

/* The folder with mpi.mod and libmpisim_flang.a, or NULL. The caller frees it. */
char *flang_module_folder(const struct language *language, GError **error);

#endif
