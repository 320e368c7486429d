/* moment.h: one step of a run, as a timeline shows it.
 * Moments are numbered in the order of their commit, and refer to each other by number. Besides its
 * virtual time each has a column, which is past the column of whatever it had to wait for: a
 * picture by columns stays readable where many calls take no time at all. */
#ifndef MPISIM_MOMENT_H
#define MPISIM_MOMENT_H

#include "core/wire/fact.h"
#include "core/world/interface/site.h"

enum moment_kind {
    /* Calls, which are drawn as bars. */
    MOMENT_SEND,
    MOMENT_RECEIVE,
    MOMENT_TRANSFER, /* one-sided; `peer` is the target */
    MOMENT_COLLECTIVE,
    MOMENT_FINALIZE,
    MOMENT_OTHER,
    MOMENT_WAIT,
    MOMENT_CALLBACK,
    /* Points. */
    MOMENT_OUTPUT, /* it is heard of only when its rank next blocks or ends */
    MOMENT_MATCH,  /* `call` is the receive, and `partner` the send */
    MOMENT_RETURN, /* from `call` */
    MOMENT_OBJECT, /* this one and the next two begin something that lasts until `ended` */
    MOMENT_ATTRIBUTE,
    MOMENT_CONNECTION,
    MOMENT_CHANGE, /* one of those ends, or gets a name */
    MOMENT_CHOICE, /* that did not go the default way */
    MOMENT_FINDING,
    MOMENT_EXIT,
    MOMENT_GAP,  /* stands for `count` moments that were not kept */
    MOMENT_VOID, /* it turned out to be inside a call, and is left out in the end */
};

enum moment_flag {
    MOMENT_BLOCKING = 1,
    MOMENT_PROBE = 2, /* it leaves the message for a receive */
    MOMENT_ANY_SOURCE = 4,
    MOMENT_ANY_TAG = 8,
    MOMENT_SYNCHRONOUS = 16, /* a send that waits for its receive */
    MOMENT_UNRETURNED = 32,  /* the call had not returned when the run ended */
    MOMENT_IN_VAIN = 64,     /* `count` polls that found nothing */
    MOMENT_CANCELLED = 128,
    MOMENT_FETCHES = 256, /* a transfer whose data comes from the target */
    MOMENT_MATCHED = 512,
    MOMENT_COMPOUND = 1024,  /* it stands for all the operations of a call such as a spawn */
    MOMENT_BARE = 2048,      /* a call that has started no operation, and has not waited */
    MOMENT_DEVIATES = 4096,  /* a choice of this call did not go the default way */
    MOMENT_STORES = 8192,    /* a transfer whose data goes to the target */
    MOMENT_HAS_ROOM = 16384, /* a receive of data, with a buffer of `count` bytes */
};

enum { MOMENT_NONE = -1 };

struct moment {
    uint16_t kind, flags;
    int32_t lane;
    int32_t peer;         /* the lane of the other side, or MOMENT_NONE */
    int32_t communicator; /* its index in the timeline, or MOMENT_NONE */
    uint32_t operation;   /* a message's index in the timeline's record, plus 1; or 0 */
    call_id id;           /* of a call */
    int32_t depth;        /* how many calls and callbacks it is inside */
    int64_t tag;          /* a collective's serial number; a finding's rule */
    int64_t count;        /* bytes, unless a kind or flag says otherwise */
    const struct site *site;
    char *text; /* owned; for kinds that are not described by their fields */
    vtime time, end_time;
    int64_t column, end_column;
    int64_t call;    /* for an operation, the call in which the program saw it complete */
    int64_t partner; /* the other side of a message */
    int64_t ended;   /* the first moment at which it is over, or MOMENT_NONE */
};

static inline bool moment_is_call(const struct moment *moment)
{
    return moment->kind <= MOMENT_CALLBACK;
}

#endif
