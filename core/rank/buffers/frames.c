#include "core/rank/buffers/frames.h"

#include "core/rank/buffers/sanitizer.h"
#include "core/rank/call/call.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"

#include <pthread.h>
#include <unistd.h>

enum { MEMO_SETS = 32, MEMO_WAYS = 2 };

struct cached_activation {
    const void *caller;
    const struct call *depth;
    struct activation activation;
};

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier) */

/* It outlives its thread, whose stack may go to the next. */
struct thread_life {
    _Atomic bool has_ended;
};

static THREAD_LOCAL struct range own_stack;
static THREAD_LOCAL struct thread_life *own_life;

static void end_life(void *life)
{
    ((struct thread_life *)life)->has_ended = true;
    own_life = NULL; /* a later destructor has frames of its own */
}

static const struct thread_life *begin_life(void)
{
    static struct thread_life first;
    static pthread_key_t key;
    static bool has_key;
    if (gettid() == getpid())
        return own_life = &first;
    own_life = memory_new(1, sizeof *own_life);
    has_key = has_key || pthread_key_create(&key, end_life) == 0;
    if (has_key)
        pthread_setspecific(key, own_life);
    return own_life;
}

/* For the first thread, pthread_getattr_np would read /proc; its stack has nothing else near. */
static struct range find_stack(void)
{
    enum { REACH = 1 << 27 };
    if (gettid() == getpid())
        return (struct range){(intptr_t)__libc_stack_end - REACH, (intptr_t)__libc_stack_end};

    pthread_attr_t attributes;
    void *start = NULL;
    size_t bytes = 1;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return (struct range){(intptr_t)start, (intptr_t)start + (intptr_t)bytes};
}

struct range frames_own_stack(void)
{
    if (!own_stack.end)
        own_stack = find_stack();
    return own_stack;
}

/* The part of the thread's stack that is in use; empty on a stack of the program's own making. */
static struct range live_stack(void)
{
    struct range whole = frames_own_stack();
    intptr_t top = (intptr_t)__builtin_frame_address(0);
    return (struct range){top >= whole.start ? top : whole.end, whole.end};
}

__attribute__((no_sanitize("address"))) static bool is_in_place(const struct stack_frame *frame)
{
    return return_slot_holds(frame->return_slot, frame->address);
}

static bool unwind_to(intptr_t address, struct activation *activation)
{
    struct stack stack;
    stack_capture_up_to(&stack, call_current()->caller, address);
    for (int i = 0; i + 1 < stack.count; i++) {
        *activation = (struct activation){stack.frames[i], stack.frames[i + 1],
                                          own_life ? own_life : begin_life()};
        if (activation->frame.return_slot && activation->caller.return_slot &&
            range_holds(activation_range(activation), address))
            return true;
    }
    if (stack.count == STACK_FRAME_LIMIT)
        call_gap("an argument lies over %d calls up the stack, so its variable was not checked",
                 STACK_SEARCH_LIMIT);
    return false;
}

static bool is_current(const struct cached_activation *memo, const struct call *call,
                       intptr_t address)
{
    const struct activation *activation = &memo->activation;
    return memo->depth == call && memo->caller == call->caller && activation->thread == own_life &&
           range_holds(activation_range(activation), address) && is_in_place(&activation->frame) &&
           is_in_place(&activation->caller);
}

static const struct activation *find_on_stack(intptr_t address)
{
    BULKY _Alignas(4096) static struct cached_activation memos[MEMO_SETS][MEMO_WAYS];
    if (!range_holds(live_stack(), address))
        return NULL;

    const struct call *call = call_current();
    struct cached_activation *set = memos[call_site() % MEMO_SETS];
    for (int way = 0; way < MEMO_WAYS; way++)
        if (is_current(&set[way], call, address))
            return &set[way].activation;

    struct activation activation;
    if (!unwind_to(address, &activation))
        return NULL;
    set[1] = set[0];
    set[0] = (struct cached_activation){call->caller, call, activation};
    return &set[0].activation;
}

const struct activation *frames_find(intptr_t address)
{
    enum { STEP_BYTES = 16, REACH_BYTES = 512 };
    struct moved_frame moved = sanitizer_moved_frame(address);
    if (!moved.function)
        return find_on_stack(address);
    for (intptr_t above = STEP_BYTES; above <= REACH_BYTES; above += STEP_BYTES) {
        const struct activation *activation = find_on_stack(moved.below + above);
        if (activation && activation->frame.function == moved.function)
            return activation;
    }
    return NULL;
}

#ifdef __aarch64__
/* No later call need overwrite the return address of a function that has returned. The chain of
 * frame records tells quickly that it is still there; code without records needs the unwinder. */
__attribute__((no_sanitize("address"), noinline)) static bool
is_left_over(const struct stack_frame *caller)
{
    void *const *record = __builtin_frame_address(0);
    void *const *wanted = (void *const *)caller->return_slot - 1;
    while (record<wanted && * record>(void *) record)
        record = *record;
    if (record == wanted)
        return false;
    struct stack stack;
    stack_capture_up_to(&stack, __builtin_return_address(0), (intptr_t)caller->return_slot);
    const struct stack_frame *last = &stack.frames[larger(stack.count - 1, 0)];
    return last->stack_pointer > (const char *)caller->return_slot &&
           last->address != caller->address;
}
#else
static bool is_left_over(const struct stack_frame *caller)
{
    return false;
}
#endif

bool activation_has_returned(const struct activation *activation)
{
    if (activation->thread != own_life)
        return activation->thread->has_ended;
    struct range live = live_stack();
    const struct stack_frame *caller = &activation->caller;
    return live.start < live.end && (!range_holds(live, (intptr_t)caller->return_slot) ||
                                     !is_in_place(caller) || is_left_over(caller));
}
