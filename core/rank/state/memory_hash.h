/* memory_hash.h: a hash of all the memory that the program can read, and of its descriptors.
 * It leaves out the dead stack, free heap blocks and their lists, the library's own memory, the
 * buffers of the standard output and error, and what the kernel keeps in the thread's memory. So it
 * can be equal in two processes that were forked from one. */
#ifndef MPISIM_MEMORY_HASH_H
#define MPISIM_MEMORY_HASH_H

#include "core/common/intervals.h"

enum { MEMORY_HASH_EXCLUSIONS = 16 };

/* Whether the process keeps its mappings and descriptors from now on, and may not look them up. */
void memory_hash_fix_mappings(bool is_fixed);

/* The stack counts from `bottom` on. 0 if something cannot be read, or it would take too long. */
uint64_t memory_hash_process(uint64_t seed, const char *bottom, const struct range *excluded,
                             size_t count);

/* Of memory that may be gone, for which it is 0. */
uint64_t memory_hash_range(uint64_t seed, struct range range);

/* Whether every further hash of the process would be 0, and whether that is since it made many. */
bool memory_hash_has_given_up(void);
bool memory_hash_is_spent(void);

/* How many bytes it has read from files. */
uint64_t memory_hash_input(void);

/* False before the first hash. */
bool memory_hash_is_main_stack(const void *address);

#endif
