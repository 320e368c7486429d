/* allocator.h: the program's heap blocks, seen by standing in front of malloc and free.
 * Every call is passed on to the next definition. The record is empty if the program brings its
 * own allocator. */
#ifndef MPISIM_ALLOCATOR_H
#define MPISIM_ALLOCATOR_H

#include "core/common/intervals.h"

/* The record of the live block that holds `address`, with the size that was asked for, or NULL.
 * Any thread may change the record when the block is freed; `*block` is a checked copy of it. */
const struct range *allocator_find(intptr_t address, struct range *block);

/* Hears of each block that is about to be freed, or that realloc has moved, while it is set. */
typedef void release_listener(struct range block, const char *function, const void *caller);
extern release_listener *_Atomic allocator_listener;

#endif
