/* state.h: what the parts of link.h share. */
#ifndef MPISIM_LINK_STATE_H
#define MPISIM_LINK_STATE_H

#include "core/rank/transport/link.h"

struct link_state {
    struct channel *channel;
    uint64_t channel_bytes;
    struct lane *lane; /* NULL until the process has claimed one */
    bool forked;       /* it is a child of the rank */
    bool self_serving;
    bool is_ahead;                    /* for the next entry: ENTRY_AHEAD */
    uint32_t capacity, written, read; /* of the log; the lane's copies may be damaged */
    uint32_t debug_stop;              /* see DEBUG_STOP_VARIABLE; or 0 */
    vtime latest_clock;               /* of any entry or reply */
    struct settings settings;
    struct heap heap;
    struct identity identity;
};

extern struct link_state link_state __attribute__((visibility("hidden")));

/* Ends the process with a line on stderr, where no run can hear of the trouble. */
_Noreturn void link_refuse(const char *what, const char *why);

_Noreturn void link_stop_for_memory(void);
_Noreturn void link_stop_for_damage(void);

/* Adds an entry that has its thread and time, once the log has room. */
void link_append(struct entry *entry);

/* Rings the doorbell if the simulator sleeps on this log. */
void link_wake_reader(void);

#endif
