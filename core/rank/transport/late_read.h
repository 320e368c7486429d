/* late_read.h: reads the buffer of a nonblocking operation again at the process's next call that
 * does more than start operations. Until then its entry, and those behind it, stay out of the log.
 */
#ifndef MPISIM_LATE_READ_H
#define MPISIM_LATE_READ_H

#include "core/rank/datatype/datatype.h"
#include "core/rank/transport/link.h"

/* Whether the operation that the current call is about to start is one of those. */
bool late_read_applies(bool by_default);

/* `bytes` of the buffer belong at `offset` in the payload of the next operation that is logged. */
void late_read_add(struct buffer buffer, int64_t bytes, int64_t offset);

/* For the log, while this is set. True if the entry has been kept for later; otherwise all those
 * that must come before it have been given to `append`. */
extern bool late_read_is_pending;
typedef void kept_appender(struct entry *entry, call_id call);
bool late_read_keeps(const struct entry *entry, kept_appender *append);

#endif
