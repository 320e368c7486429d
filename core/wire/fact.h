/* fact.h: what a rank says of its own objects when a run is shown, and of their names in any
 * run. It never affects the run. */
#ifndef MPISIM_WIRE_FACT_H
#define MPISIM_WIRE_FACT_H

#include "core/common/base.h"

/* Tells apart the MPI calls of one process, also those on one line. It is below 2^31, and is 0 if
 * the call is not known or the run is not shown. */
typedef uint32_t call_id;

/* An operation whose buffer is read late is logged after its call has returned. */
enum call_stage { CALL_GOES_ON, CALL_KEEPS_ENTRY, CALL_RELEASES_ENTRY };

enum fact_action {
    FACT_MADE,
    FACT_FREED,
    FACT_NAMED,
    FACT_ATTRIBUTE_SET,
    FACT_ATTRIBUTE_GONE,
    FACT_COPY_CALLBACK,
    FACT_DELETE_CALLBACK,
    FACT_CALL, /* the thread's next entries are of this call; it has no payload */
    FACT_ACTIONS,
};

/* The entry's payload is the object's type and its name, each ended by a NUL. */
struct fact {
    uint32_t action;
    uint32_t handle;
    uint32_t keyval;      /* of an attribute or callback; otherwise 0 */
    uint32_t keyval_site; /* where that was made */
    uint64_t context;     /* of a communicator; with FACT_NAMED also of a window */
    call_id call, outer;  /* of FACT_CALL; `outer` runs the callback that makes it, or is 0 */
    uint32_t stage;
};

#endif
