/* frames.h: which of the calling thread's stack frames holds an address. */
#ifndef MPISIM_FRAMES_H
#define MPISIM_FRAMES_H

#include "core/common/intervals.h"
#include "core/rank/call/stack.h"

/* One call of a function, for as long as it has not returned. All zeros is none. */
struct activation {
    struct stack_frame frame, caller;
    const struct thread_life *thread;
};

/* From its stack pointer to its canonical frame address. */
static inline struct range activation_range(const struct activation *activation)
{
    return (struct range){(intptr_t)activation->frame.stack_pointer,
                          (intptr_t)activation->caller.stack_pointer};
}

/* The one among the current call's callers that holds the address, or NULL. It lasts until the
 * next search. The stack is unwound only once for each caller and depth. */
const struct activation *frames_find(intptr_t address);

/* All of the calling thread's, whether or not it is in use. */
struct range frames_own_stack(void);

/* False unless that is certain. */
bool activation_has_returned(const struct activation *activation);

#endif
