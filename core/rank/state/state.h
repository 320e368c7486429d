/* state.h: tells the explorer in which state the rank makes each call that may wait.
 * The hash covers the program's memory, stack and registers, the call's arguments, and the requests
 * and epochs that are open. The rest of the library changes only in lasting calls, of which the
 * explorer hears. docs/internals/merging.md has the whole argument. */
#ifndef MPISIM_RANK_STATE_H
#define MPISIM_RANK_STATE_H

#include "core/rank/request/request.h"
#include "core/rank/transport/state.h"

/* core/api/state_roles.lua gives each call one. */
enum state_role {
    STATE_QUERY,   /* it leaves the library as it was */
    STATE_START,   /* it changes only requests and epochs */
    STATE_WAIT,    /* the same, and a choice may keep the rank in it */
    STATE_LASTING, /* any other */
};

static inline bool state_is_wanted(void)
{
    return __builtin_expect(link_state.settings.hashes_states, false);
}

/* For an entry point that has begun its call, with the address that it will return to. */
void state_enter(enum state_role role, const void *caller, const uintptr_t *arguments,
                 size_t count);

/* For one that has ended it. Clears the dead stack, and returns `result`. */
int state_leave(int result);

struct request_origin state_note_start(bool blocking);

#endif
