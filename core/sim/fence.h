/* fence.h: calls into a library that reports failure by abort, exit or a segmentation fault.
 * What the call had built is leaked when it fails. Calls do not nest. */
#ifndef MPISIM_FENCE_H
#define MPISIM_FENCE_H

#include <stdbool.h>

/* False if the function did not return. After the first, a call costs no system call. */
bool fence_call(void (*function)(void *data), void *data);

/* The same, with stderr kept from the user. On failure, `*words` gets the start of what was
 * written there, for the caller to free. */
bool fence_call_quietly(void (*function)(void *data), void *data, char **words);

#endif
