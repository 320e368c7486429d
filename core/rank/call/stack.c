#include "core/rank/call/stack.h"

#include <unwind.h>

struct unwinding {
    struct stack *stack;
    const void *first;
    intptr_t reach;
    int skippable; /* frames that may still be dropped to make room */
};

static void keep_registers(struct stack *stack, struct _Unwind_Context *context)
{
#ifdef __x86_64__
    static const int preserved[STACK_REGISTERS] = {3, 6, 12, 13, 14, 15};
    for (int i = 0; i < STACK_REGISTERS; i++)
        stack->registers[i] = _Unwind_GetGR(context, preserved[i]);
    stack->bottom = (const char *)_Unwind_GetCFA(context);
#endif
}

static uintptr_t frame_pointer(struct _Unwind_Context *context)
{
#ifdef __x86_64__
    return _Unwind_GetGR(context, 6);
#else
    return 0;
#endif
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data)
{
    struct unwinding *walk = data;
    struct stack *stack = walk->stack;
    int interrupted = 0;
    const char *address = (const char *)_Unwind_GetIPInfo(context, &interrupted);
    if (stack->count == 0 && !(walk->first ? address == walk->first : interrupted))
        return _URC_NO_REASON;
    if (stack->count == 0)
        keep_registers(stack, context);
    if (!address)
        return _URC_END_OF_STACK;

    const char *const *slot = (const char *const *)_Unwind_GetCFA(context) - 1;
    stack->frames[stack->count++] = (struct stack_frame){
        address + interrupted, !interrupted && *slot == address ? slot : NULL,
        frame_pointer(context), as_pointer((intptr_t)_Unwind_GetRegionStart(context))};
    if ((intptr_t)(slot + 1) > walk->reach)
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
