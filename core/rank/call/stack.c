#include "core/rank/call/stack.h"

#include <unwind.h>

struct unwinding {
    struct stack *stack;
    const void *first;
    intptr_t reach;
    int skippable;             /* frames that may still be dropped to make room */
    struct stack_frame callee; /* the frame that was visited last */
};

/* Registers, by their numbers in DWARF. */
#ifdef __aarch64__
enum { FRAME_POINTER = 29 };
static const int preserved[STACK_REGISTERS] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
                                               29, 72, 73, 74, 75, 76, 77, 78, 79};
#else
enum { FRAME_POINTER = 6 };
static const int preserved[STACK_REGISTERS] = {3, 6, 12, 13, 14, 15};
#endif

static void keep_registers(struct stack *stack, struct _Unwind_Context *context)
{
    for (int i = 0; i < STACK_REGISTERS; i++)
        stack->registers[i] = _Unwind_GetGR(context, preserved[i]);
    stack->bottom = (const char *)_Unwind_GetCFA(context);
}

/* A call on x86-64 pushes the address. On aarch64 the callee saves it anywhere in its own frame,
 * as a rule in the record that its frame pointer points at. */
static const char *const *find_return_slot(const struct stack_frame *frame,
                                           const struct stack_frame *callee)
{
    const char *const *end = (const char *const *)frame->stack_pointer;
#ifdef __aarch64__
    const char *const *start = (const char *const *)callee->stack_pointer;
    const char *const *in_record = (const char *const *)callee->frame_pointer + 1;
    if (in_record >= start && in_record < end && return_slot_holds(in_record, frame->address))
        return in_record;
#else
    const char *const *start = end - 1;
#endif
    for (const char *const *slot = start; slot && slot < end; slot++)
        if (return_slot_holds(slot, frame->address))
            return slot;
    return NULL;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data)
{
    struct unwinding *walk = data;
    struct stack *stack = walk->stack;
    int interrupted = 0;
    const char *address = (const char *)_Unwind_GetIPInfo(context, &interrupted);
    struct stack_frame callee = walk->callee;
    walk->callee = (struct stack_frame){
        .address = address + interrupted,
        .frame_pointer = _Unwind_GetGR(context, FRAME_POINTER),
        .function = as_pointer((intptr_t)_Unwind_GetRegionStart(context)),
        .stack_pointer = (const char *)_Unwind_GetCFA(context),
    };
    if (stack->count == 0 && !(walk->first ? address == walk->first : interrupted))
        return _URC_NO_REASON;
    if (stack->count == 0)
        keep_registers(stack, context);
    if (!address)
        return _URC_END_OF_STACK;

    struct stack_frame *frame = &stack->frames[stack->count++];
    *frame = walk->callee;
    frame->return_slot = interrupted ? NULL : find_return_slot(frame, &callee);
    if ((intptr_t)frame->stack_pointer > walk->reach)
        return _URC_END_OF_STACK;
    if (stack->count == STACK_FRAME_LIMIT && walk->skippable > 0) {
        stack->frames[0] = stack->frames[STACK_FRAME_LIMIT - 1];
        stack->count = 1;
        walk->skippable -= STACK_FRAME_LIMIT - 1;
    }
    return stack->count < STACK_FRAME_LIMIT ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void capture(struct unwinding walk)
{
    *walk.stack = (struct stack){0};
    _Unwind_Backtrace(visit, &walk);
}

void stack_capture_up_to(struct stack *stack, const void *first, intptr_t address)
{
    capture((struct unwinding){stack, first, address, STACK_SEARCH_LIMIT});
}

void stack_capture(struct stack *stack, const void *first)
{
    capture((struct unwinding){stack, first, INTPTR_MAX});
}

void stack_capture_interrupted(struct stack *stack)
{
    stack_capture(stack, NULL);
}
