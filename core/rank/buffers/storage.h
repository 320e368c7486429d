/* storage.h: checks a buffer against the object that it lies in.
 * The rank knows its heap blocks. Variables are the simulator's to judge: see buffer_use.h. */
#ifndef MPISIM_STORAGE_H
#define MPISIM_STORAGE_H

#include "core/rank/buffers/guard.h"
#include "core/wire/buffer_use.h"

/* For a buffer that is not empty. An error means that there is no memory at its address. */
int storage_check(struct buffer buffer, const char *argument);

/* The same for a receive, which needs only the memory that its message fills. */
int storage_check_receive(struct buffer buffer, const char *argument, struct receive_room *room);

/* Those elements of a buffer that lie within its variable. It waits for the simulator, so it is
 * only for a buffer that is about to be blamed. */
struct buffer storage_measure(struct buffer buffer);

/* For any other argument that the call reads or writes `bytes` of: a status, or an array. */
void storage_check_argument(const void *address, int64_t bytes, const char *argument);

/* Checks that a block of a collective starts in the object of `base`, whose count is not used.
 * `array[index]` is its displacement. */
int storage_check_block(struct buffer base, struct block_place block, const char *array, int index);

/* The buffer, which the call sends, was never set. The simulator judges that by its variable. */
void storage_tell_unset(struct buffer buffer);

/* Whether the process has memory at the address. It takes a system call. */
bool storage_is_mapped(intptr_t address);

#endif
