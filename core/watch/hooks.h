/* hooks.h: what a watched program calls at its loads and stores.
 * GCC's -fsanitize=thread writes the calls, and this folder, linked into the program in place of
 * that sanitizer, serves them. Its names are the compiler's and the linker's. */
#ifndef MPISIM_HOOKS_H
#define MPISIM_HOOKS_H

#include "core/wire/watch_filter.h"

#define CALLER __builtin_return_address(0)

void hook_range(const void *address, size_t bytes, bool store, const void *caller);

#endif
