/* language.h: the compilers, and the flags that build a program against mpisim.
 * Flags are added to arrays of strings that own their elements. */
#ifndef MPISIM_LANGUAGE_H
#define MPISIM_LANGUAGE_H

#include "core/common/base.h"

#include <glib.h>

struct language {
    const char *name;              /* "C++" */
    const char *command;           /* of mpisim: "c++" */
    const char *compiler;          /* the default one */
    const char *compiler_variable; /* names another, as a shell would split it */
    const char *flags_variable;    /* adds flags for a source that is compiled on the fly */
    const char *const *suffixes;
    const char *const *wrappers; /* the names that other MPIs give the command */
    bool fortran;
};

/* Each returns NULL if there is none. */
const struct language *language_of_source(const char *path);
const struct language *language_of_command(const char *command);
const struct language *language_of_wrapper(const char *name);

/* The caller frees the result. `directory` is NULL for the current one. */
char *source_path(const char *name, const char *directory);

/* Whether the file can be read and holds a match of the regular expression, in any letter case. */
bool source_matches(const char *name, const char *directory, const char *pattern);

#define FORTRAN_MODULE_PATTERN "(^|;)\\h*(sub)?module\\b"

GPtrArray *flags_new(void);
void flags_add(GPtrArray *flags, const char *const *more);

/* Removes the word, and returns whether it was there. */
bool flags_take(GPtrArray *flags, const char *word);

/* Adds the words of an environment variable, if it is set. */
bool flags_add_variable(GPtrArray *flags, const char *variable, GError **error);

/* The compiler itself, with the flags that only it would understand. */
bool language_add_compiler(const struct language *language, GPtrArray *flags, GError **error);

bool language_add_compile_flags(const struct language *language, GPtrArray *flags, GError **error);
bool language_add_link_flags(const struct language *language, GPtrArray *flags, GError **error);

#endif
