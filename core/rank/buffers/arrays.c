#include "core/rank/buffers/arrays.h"

#include "core/rank/buffers/frames.h"
#include "core/wire/watch_filter.h"

#include <unwind.h>

enum { ARRAY_LIMIT = 32 };

/* They descend, as the stack does. */
static THREAD_LOCAL struct array {
    struct range range;
    const void *caller;
    intptr_t frame_pointer;
} arrays[ARRAY_LIMIT];
static THREAD_LOCAL int array_count;

void mpisim_watch_array(const void *address, size_t bytes, const void *caller,
                        const void *frame_pointer)
{
    struct range range = {(intptr_t)address, (intptr_t)address + (intptr_t)bytes};
    while (array_count > 0 && arrays[array_count - 1].range.start < range.end) {
        const struct array *last = &arrays[array_count - 1];
        /* The program's own memset, of an array that it has. */
        if (range_covers(last->range, range) && last->frame_pointer == (intptr_t)frame_pointer &&
            last->caller != caller &&
            _Unwind_FindEnclosingFunction((void *)caller) ==
                _Unwind_FindEnclosingFunction((void *)last->caller))
            return;
        arrays[--array_count] = (struct array){0};
    }
    if (array_count < ARRAY_LIMIT)
        arrays[array_count++] = (struct array){range, caller, (intptr_t)frame_pointer};
}

const struct range *arrays_find(intptr_t address)
{
    for (const struct array *array = arrays; array < arrays + array_count; array++) {
        if (!range_holds(array->range, address))
            continue;
        const struct activation *activation = frames_find(address);
        bool is_live =
            activation && (intptr_t)activation->frame.frame_pointer == array->frame_pointer &&
            range_holds(activation_range(activation), array->frame_pointer) &&
            activation->frame.function == _Unwind_FindEnclosingFunction((void *)array->caller);
        return is_live ? &array->range : NULL;
    }
    return NULL;
}
