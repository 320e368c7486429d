/* plan.h: the file that tells one rank of a real run which choices to force.
 * It is a header and sorted directives. The rank maps it, and notes in it how far it has come. */
#ifndef MPISIM_RECORD_PLAN_H
#define MPISIM_RECORD_PLAN_H

#include "core/common/base.h"

#include <time.h>

/* In the folder of the logs. */
#define PLAN_NAME_FORMAT "%s/rank-%d.plan"

enum action {
    ACTION_SOURCE,      /* a receive or probe takes its message from `value` */
    ACTION_WIN_CANCEL,  /* a receive matches nothing */
    ACTION_LOSE_CANCEL, /* a receive is complete before its cancel */
    ACTION_UNBUFFERED,  /* a send waits for its receive */
    ACTION_SYNCHRONISE, /* a collective waits for all */
    ACTION_REQUEST,     /* a wait or test returns the pending request at position `value` */
};

enum progress { PROGRESS_UNREACHED, PROGRESS_AWAITED, PROGRESS_FORCED };

/* A poll has this `value` if it never finds anything. */
enum { DIRECTIVE_NO_VALUE = -1 };

/* Call, thread and nth are as in a note. A wait for some has one for each of its requests. */
struct directive {
    uint8_t call, thread, action;
    uint8_t progress; /* the rank's */
    uint32_t nth;
    uint32_t misses; /* how often a poll has yet to find nothing; the rank counts it down */
    int32_t value;
    uint32_t line; /* mpisim's number for the call's place in the source */
};

struct plan_header {
    uint32_t count;
    bool yields;       /* there are more ranks than processors */
    bool synchronises; /* some rank has an ACTION_SYNCHRONISE */
    bool is_waiting;   /* the rank is in a call, has polled in vain, or has finished */
    int64_t moved_at;  /* when it last got on, by plan_clock; 0 if it never did */
};

/* In milliseconds. */
static inline int64_t plan_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The same for the directives of one action on one call, and orders the others. */
static inline uint64_t directive_key(const struct directive *directive)
{
    return (uint64_t)directive->thread << 48 | (uint64_t)directive->call << 40 |
           (uint64_t)directive->action << 32 | directive->nth;
}

#endif
