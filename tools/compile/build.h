/* build.h: one compilation of the source files that were given as PROGRAM. */
#ifndef MPISIM_BUILD_H
#define MPISIM_BUILD_H

#include "tools/compile/language.h"

/* Beside an executable, what the compiler has said of it. */
#define BUILD_WARNINGS_SUFFIX ".mpisim-warnings"

struct build {
    const struct language *language;
    const char *source;    /* as the user wrote it, which is how findings will name it */
    char *const *sources;  /* it and any others, in the order to compile them */
    const char *directory; /* absolute; where the compiler runs */
    GPtrArray *command;    /* all but the output files */
};

/* Fills in `command`, which the caller then releases. */
bool build_plan(struct build *build, GError **error);

/* Makes `executable`, and may put other files beside it. The compiler's warnings are one of those,
 * so that a run prints the same with and without a compilation.
 * Returns the absolute paths of the files that it read, or none if it cannot tell. */
GStrv build_run(const struct build *build, const char *executable, GError **error);

/* Both in one, with the wrapper of a real MPI. Fortran's modules go beside the executable. */
bool build_for_other_mpi(struct build *build, char *const *compiler, const char *executable,
                         GError **error);

#endif
