/* look.h: asks, just after the start of a nonblocking operation, for data that is there already. */
#ifndef MPISIM_LOOK_H
#define MPISIM_LOOK_H

#include "core/rank/transport/link.h"

/* Whether the run calls for that after this entry. */
static inline bool look_is_wanted(const struct settings *settings, const struct entry *entry)
{
    if (entry->type == ENTRY_WINDOW)
        return entry->window.kind == STEP_TRANSFER &&
               (settings->lingers || settings->immediate_transfers || settings->asks_at_transfers);
    if (entry->type == ENTRY_RECEIVE)
        return settings->lingers || settings->immediate_receive_bytes > 0;
    return settings->lingers && (entry->type == ENTRY_SEND || entry->type == ENTRY_COLLECTIVE);
}

void look_after_start(uint32_t slot);

#endif
