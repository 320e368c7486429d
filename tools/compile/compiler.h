/* compiler.h: which compiler the user has chosen for a language, since each needs its own flags. */
#ifndef MPISIM_COMPILER_H
#define MPISIM_COMPILER_H

#include "tools/compile/language.h"

enum compiler_family { COMPILER_GCC, COMPILER_CLANG, COMPILER_FLANG, COMPILER_OTHER };

struct compiler {
    enum compiler_family family;
    int major_version; /* known only of GCC */
};

/* The first call for a language may run the compiler, with --version. */
struct compiler compiler_of(const struct language *language);

/* Adds the words that start it, and nothing else. */
bool compiler_add_command(const struct language *language, GPtrArray *flags, GError **error);

#endif
