/* allocator.h: the program's heap blocks, seen by standing in front of malloc and free.
 * Every call is passed on to the next definition. The record is empty if the program brings its
 * own allocator. */
#ifndef MPISIM_ALLOCATOR_H
#define MPISIM_ALLOCATOR_H

#include "core/common/intervals.h"

/* The record of the live block that holds `address`, with the size that was asked for, or NULL.
 * Any thread may change the record when the block is freed; `*block` is a checked copy of it. */
const struct range *allocator_find(intptr_t address, struct range *block);

/* Visits the live blocks that start within the range. The process must have one thread. */
void allocator_visit(struct range within, void (*visit)(void *data, struct range block),
                     void *data);

/* Hears of each block that is about to be freed, or that realloc has moved, while it is set. */
typedef void release_listener(struct range block, const char *function, const void *caller);
extern release_listener *_Atomic allocator_listener;

/* New blocks start with this byte from now on, up to a limit in each. */
void allocator_fill_with(unsigned char byte);

/* Takes a block of the library's own off the record, or puts it back. */
void allocator_disown(const void *block);
void allocator_adopt(void *block, size_t bytes);

struct release {
    struct range block;
    const char *function;
    const void *caller;
};

/* The latest release of the address among the last few thousand, or NULL. It is only for an address
 * that no live block holds, and that the system has not given to anybody else. */
const struct release *allocator_find_release(intptr_t address);
void allocator_note_release(struct release release);

/* Has `veto` asked before the program frees this address, and perhaps others too. `is_live` says
 * that a block starts there. If it returns true, nothing is freed. */
typedef bool release_veto(const void *block, bool is_live, const char *function,
                          const void *caller);
void allocator_reserve(const void *address, release_veto *veto);

/* Above 0 while this thread is inside the real allocator, which must not be entered again. */
extern THREAD_LOCAL int allocator_depth;

#endif
