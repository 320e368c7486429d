/* dict_versions.h: CPython stamps every change of a dict with a counter, which only its caches
 * read. Left in a fingerprint, that would make each round of a polling loop look new. */
#ifndef MPISIM_DICT_VERSIONS_H
#define MPISIM_DICT_VERSIONS_H

#include "core/common/base.h"

/* Moves the counter to values that can be recognised, once. The process must have one thread. */
void dict_versions_mark(void);

/* Zeroes those values in a copy of aligned memory. */
void dict_versions_blank(char *copy, size_t bytes);

#endif
