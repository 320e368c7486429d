/* isolation.h: runs some of the program's code in a copy of the process, where it can have no
 * effect on the rank's memory, its output, its files or the simulator. */
#ifndef MPISIM_ISOLATION_H
#define MPISIM_ISOLATION_H

#include "core/common/base.h"

enum isolation_end {
    ISOLATION_RETURNED,
    ISOLATION_FAILED,  /* it crashed, aborted, exited or tried to reach the simulator */
    ISOLATION_UNKNOWN, /* there is no copy, or it needed another thread or ran out of time */
};

/* True in the copy, where a local MPI call must not ask the simulator to check its arguments. */
extern bool isolation_is_on;

/* `work` gets a copy of the `bytes` at `notes`. However it ends, they are then as it left them. */
enum isolation_end isolation_run(void (*work)(const void *context, void *notes),
                                 const void *context, void *notes, size_t bytes);

#endif
