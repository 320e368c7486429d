/* memory.h: the library's own allocations. They do not fail: the run ends instead. */
#ifndef MPISIM_MEMORY_H
#define MPISIM_MEMORY_H

#include <stddef.h>

/* Zeroed room for `count` items; release it with free. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *source, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text) __attribute__((returns_nonnull));

#endif
