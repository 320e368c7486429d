/* fact.h: what a rank says of its own objects when a run is shown, and of their names in any
 * run. It never affects the run. */
#ifndef MPISIM_WIRE_FACT_H
#define MPISIM_WIRE_FACT_H

#include "core/common/base.h"

enum fact_action {
    FACT_MADE,
    FACT_FREED,
    FACT_NAMED,
    FACT_ATTRIBUTE_SET,
    FACT_ATTRIBUTE_GONE,
    FACT_COPY_CALLBACK,
    FACT_DELETE_CALLBACK,
    FACT_ACTIONS,
};

/* The entry's payload is the object's type and its name, each ended by a NUL. */
struct fact {
    uint32_t action;
    uint32_t handle;
    uint32_t keyval;      /* of an attribute or callback; otherwise 0 */
    uint32_t keyval_site; /* where that was made */
    uint64_t context;     /* of a communicator; with FACT_NAMED also of a window */
};

#endif
