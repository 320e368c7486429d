/* accesses.h: a buffer that one thread hands to MPI, and that another touches, before or after,
 * with nothing to order the two. The latest runs of bytes that each thread of a watched program has
 * accessed are kept, and so are the latest buffers. All but the first two need link_lock. */
#ifndef MPISIM_THREAD_ACCESSES_H
#define MPISIM_THREAD_ACCESSES_H

#include "core/rank/buffers/guard.h"

/* Whether any are being kept. Freed memory must then be told of: it may be another's next. */
bool accesses_are_kept(void);
void accesses_note_free(struct range block);

/* The calling thread is about to synchronise, or to call MPI: checks what it has done since. */
void accesses_flush(void);

/* The current MPI call reads or writes these bytes. */
void accesses_check_buffer(struct buffer buffer, enum access access);

#endif
