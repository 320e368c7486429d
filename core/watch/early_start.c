/* A watched executable may define malloc, which libraries call before its own constructors run.
 * A shared library cannot have this section, so only executables ask for this file. */
#include "core/wire/watch_filter.h"

__attribute__((section(".preinit_array"))) void (*mpisim_watch_early_start)(void) =
    mpisim_watch_start;
