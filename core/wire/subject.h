/* subject.h: what a call works on, as a rank tells it with a finding. */
#ifndef MPISIM_WIRE_SUBJECT_H
#define MPISIM_WIRE_SUBJECT_H

#include "core/common/base.h"

/* Windows and files have communicators of their own, which the program never sees. */
enum comm_role {
    ROLE_PLAIN,
    ROLE_WORLD,
    ROLE_SELF,
    ROLE_WINDOW,
    ROLE_FILE,
    ROLE_INTERNAL,
    ROLES,
};

enum direction { DIRECTION_NONE, DIRECTION_SENDS, DIRECTION_RECEIVES, DIRECTION_PROBES };

struct call_subject {
    uint64_t context; /* or 0 */
    int32_t member;
    uint16_t direction;  /* without one, there is no message */
    uint16_t is_started; /* the simulator has been told of its buffer */
    int32_t peer, tag;
    int64_t bytes;
};

#endif
