/* cache.h: the user's private store of programs that were compiled on the fly.
 *     RECIPE.inputs   the files that a command last read; locked while it is used
 *     RECIPE.new/     a compilation under way
 *     VERSION/NAME    the executable, which never changes once it is there
 * RECIPE is a digest of the command, and VERSION of that and the state of those files. */
#ifndef MPISIM_CACHE_H
#define MPISIM_CACHE_H

#include "tools/compile/language.h"

/* The path of an executable that is up to date with `sources`, of which `source` gives the name.
 * The caller frees it. */
char *cache_compile(const struct language *language, const char *source, char *const *sources,
                    const char *directory, GError **error);

#endif
