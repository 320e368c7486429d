/* gate.h: an operation that is done when its own process says so, perhaps from another thread. */
#ifndef MPISIM_RANK_GATE_H
#define MPISIM_RANK_GATE_H

#include "core/rank/request/request.h"
#include "core/rank/transport/link.h"

/* Gives a request that has no other operation one to wait for, and returns its slot. */
static inline uint32_t gate_close(struct request *request)
{
    struct entry entry = link_entry(ENTRY_GATE);
    request_submit(request, &entry);
    return entry.slot;
}

static inline void gate_open(uint32_t slot)
{
    struct entry entry = link_entry(ENTRY_GATE_OPEN);
    entry.slot = slot;
    link_write(&entry);
}

#endif
