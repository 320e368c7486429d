/* buffer.h: the simulator's part in the checks on a program's buffers. */
#ifndef MPISIM_WORLD_BUFFER_H
#define MPISIM_WORLD_BUFFER_H

#include "core/world/interface/state.h"

/* A buffer_use with its names resolved, for world_setup.inspect. */
struct resolved_buffer {
    const struct process *process;
    const struct site *site;
    const struct site_frame *owner; /* NULL for STORAGE_OTHER */
    const char *argument, *datatype;
    int64_t *room; /* gets the bytes of the variable from the buffer's start on, if one is known */
    const char **variable; /* likewise its name */
    struct buffer_use use;
    struct buffer_field fields[BUFFER_FIELDS];
};

entry_handler buffer_commit_use, buffer_commit_reclaim;

#endif
