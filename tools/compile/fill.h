/* fill.h: the flags that give a source file's local variables a first value, as core/wire/unset.h
 * needs. They take GCC, and for C and C++ its version 12. */
#ifndef MPISIM_COMPILE_FILL_H
#define MPISIM_COMPILE_FILL_H

#include "tools/compile/language.h"

/* Zeros, in place of the pattern. */
extern bool fill_with_zeros;

void fill_add_flags(const struct language *language, GPtrArray *command);

/* gfortran spells out the first values of a static array, which takes seconds if that is large. A
 * compiler with this flag refuses such an array at once, in a source that has this pattern. */
#define FILL_SIZE_LIMIT "-Werror=larger-than=4194304"
#define FILL_LARGE_NUMBER_PATTERN "\\d{3}|\\*\\*\\s*\\d\\d|^\\s*#?\\s*include\\s*['\"](?!mpif)"

/* A copy of gfortran's command without them. */
GPtrArray *fill_strip_flags(const GPtrArray *command);

#endif
