/* log.h: the file that one rank of a real run writes, and that mpisim turns into a schedule.
 * It is a header, the rank's command, and notes. The rank maps it into memory, so it is up to date
 * whenever and however the rank ends. */
#ifndef MPISIM_RECORD_LOG_H
#define MPISIM_RECORD_LOG_H

#include "core/common/base.h"
#include "recorded_calls.h"

#define LOG_FOLDER_VARIABLE "MPISIM_RECORD"
#define LOG_SUFFIX ".log"
#define LOG_MAGIC "mpisim log"

enum { LOG_VERSION = 1, LOG_NAME_BYTES = 16 };

struct log_header {
    char magic[LOG_NAME_BYTES];
    uint32_t version;
    uint32_t calls_digest; /* RECORDED_CALLS_DIGEST, which says how calls are numbered */
    char library[LOG_NAME_BYTES];
    int32_t rank, ranks;
    uint32_t text_bytes; /* what follows: the rank's folder and its command, each word with a NUL */
    uint32_t notes_offset;
    uint64_t idle_from; /* the note since which the rank has only polled in vain, or LOG_BUSY */
    uint8_t overflowed; /* notes were lost, for lack of space */
    uint8_t unrecorded[RECORDED_CALLS]; /* it made this call, whose choices cannot be seen */
};

#define LOG_BUSY UINT64_MAX

enum note_kind {
    NOTE_BLANK,
    NOTE_MATCHED,     /* a receive or probe: `value` is the source */
    NOTE_COMPLETED,   /* a wait or test for any: `value` is the position */
    NOTE_READY,       /* a test for all; or a wait or test for some, and `value` is one position */
    NOTE_PASSED_OVER, /* a wait or test for some has left its first request pending */
    NOTE_NOT_MATCHED,
    NOTE_NOT_COMPLETED, /* these three are the same polls in vain: `value` counts them */
    NOTE_NOT_READY,
    NOTE_CANCELLED, /* for these two, `value` is the choice's part */
    NOTE_NOT_CANCELLED,
    NOTE_SENDING, /* these two last only until the operation is complete */
    NOTE_IN_COLLECTIVE,
    NOTE_KINDS,
};

/* Call, thread and nth are as in a schedule. */
struct note {
    uint8_t kind, call;
    uint16_t thread;
    uint32_t nth;
    int32_t value;
};

static inline bool note_is_miss(const struct note *note)
{
    return note->kind >= NOTE_NOT_MATCHED && note->kind <= NOTE_NOT_READY;
}

#endif
