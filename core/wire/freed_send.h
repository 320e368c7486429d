/* freed_send.h: what a rank tells of the buffer of a send whose request it has freed.
 * The first entry names the send by its slot. One more follows, and ends the matter. */
#ifndef MPISIM_WIRE_FREED_SEND_H
#define MPISIM_WIRE_FREED_SEND_H

#include "core/common/base.h"

enum freed_send_event {
    FREED_SEND_BEGINS,
    FREED_SEND_WRITTEN,
    FREED_SEND_CHANGED, /* at some time before this call */
    FREED_SEND_RELEASED,
    FREED_SEND_OUT_OF_SCOPE,
    FREED_SEND_UNWATCHED, /* the rank no longer looks at the buffer */
    FREED_SEND_EVENTS,
};

struct freed_send_step {
    uint32_t event;
    uint32_t ticket; /* names it in this process */
};

#endif
