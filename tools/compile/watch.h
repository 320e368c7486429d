/* watch.h: the flags of --watch-memory, which has a program's loads and stores checked. */
#ifndef MPISIM_COMPILE_WATCH_H
#define MPISIM_COMPILE_WATCH_H

#include "tools/compile/language.h"

/* Whether sources that are compiled on the fly are watched; the options of a run may clear it. */
extern gboolean watch_sources;

/* Removes the option from a wrapper's command, and returns whether it was there. */
bool watch_take_option(GPtrArray *command);

/* Whether the command so far can take them: they need GCC or clang, and exclude some sanitizers. */
bool watch_is_possible(const struct language *language, const GPtrArray *command, GError **error);

void watch_add_compile_flags(const struct language *language, GPtrArray *flags);

/* They go before the flags that link MPI. Unless `flags` is a whole command, it may be used for a
 * shared library as well as for an executable. */
void watch_add_link_flags(GPtrArray *flags, bool is_whole_command);

/* Of the hooks that are linked into the program. The caller frees it. */
char *watch_library_path(void);

/* Among the flags, it says that the source starts threads. */
#define WATCH_THREADS_FLAG "-DMPISIM_WATCH_THREADS"

#endif
