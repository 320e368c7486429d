/* pool.h: the memory of a rank's Lua state. Small blocks come from free lists of its own, which
 * can be put in a fixed order. With malloc's, a loop that makes garbage seldom repeats its state.
 */
#ifndef MPISIM_LUA_POOL_H
#define MPISIM_LUA_POOL_H

#include <stddef.h>

/* A lua_Alloc. */
void *pool_allocate(void *unused, void *block, size_t old_bytes, size_t new_bytes);

/* Makes the free blocks, and the order in which they will be used, the same whatever came before.
 */
void pool_tidy(void);

#endif
