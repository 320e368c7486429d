/* stream.h: a message's data on its way through shared memory.
 * A long message is announced before it is written, so that the receiver copies it out while the
 * sender is still copying it in. */
#ifndef MPISIM_STREAM_H
#define MPISIM_STREAM_H

#include "core/rank/datatype/datatype.h"

enum { STREAM_LONG_BYTES = 1 << 17 };

/* Makes the payload. Returns false if it is a long one, which stream_finish has yet to write. */
bool stream_begin(struct payload *payload, struct buffer buffer);
void stream_finish(const struct payload *payload, struct buffer buffer);

/* Follows each long payload, once its data has gone by whichever way. */
void stream_end(void);

/* Copies the first `bytes` into the buffer, and returns when the sender has written all. */
void stream_read(const struct payload *payload, struct buffer buffer, int64_t bytes);

/* Releases a payload that may still be being written. */
void stream_discard(struct payload *payload);

#endif
