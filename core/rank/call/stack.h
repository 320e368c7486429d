/* stack.h: the program's frames on the calling thread's stack. Safe in a signal handler. */
#ifndef MPISIM_STACK_H
#define MPISIM_STACK_H

#include "core/common/base.h"

enum { STACK_FRAME_LIMIT = 64, STACK_SEARCH_LIMIT = 1000 };

#ifdef __aarch64__
enum { STACK_REGISTERS = 19 };
#else
enum { STACK_REGISTERS = 6 };
#endif

struct stack_frame {
    const char *address; /* a return address; for an interrupted frame, one past the instruction */
    const char *const *return_slot; /* where on the stack that address lies, or NULL */
    uintptr_t frame_pointer;        /* what that register holds in the frame */
    const void *function;
    const char *stack_pointer; /* at the call, which makes it the frame address of the callee */
};

/* On aarch64, pointer authentication may have put a signature into the upper bits. */
__attribute__((no_sanitize("address"))) static inline bool
return_slot_holds(const char *const *slot, const char *address)
{
#ifdef __aarch64__
    return ((uintptr_t)*slot ^ (uintptr_t)address) << 16 == 0;
#else
    return *slot == address;
#endif
}

struct stack {
    struct stack_frame frames[STACK_FRAME_LIMIT];
    int count;
    /* Of the first frame: the registers that calls preserve, and where its stack begins. */
    uintptr_t registers[STACK_REGISTERS];
    const char *bottom;
};

/* Collects the frames from the one that `first` returns into, outwards. */
void stack_capture(struct stack *stack, const void *first);

/* The same, as far as the caller of the frame that holds `address`. Inner frames make room for
 * outer ones, up to STACK_SEARCH_LIMIT of them. */
void stack_capture_up_to(struct stack *stack, const void *first, intptr_t address);

/* Collects them from the one that a signal interrupted. */
void stack_capture_interrupted(struct stack *stack);

#endif
