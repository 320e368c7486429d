/* sanitizer.h: what AddressSanitizer knows of the variables that it has moved. It gathers those of
 * a function in one block, which debug information cannot place, and which may be off the stack. */
#ifndef MPISIM_SANITIZER_H
#define MPISIM_SANITIZER_H

#include "core/common/intervals.h"
#include "core/wire/buffer_use.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__asan_get_current_fake_stack(void) __attribute__((weak));
void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end)
    __attribute__((weak));
void *__asan_region_is_poisoned(void *start, size_t bytes) __attribute__((weak));
const char *__asan_locate_address(void *address, char *name, size_t name_bytes, void **start,
                                  size_t *bytes) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

/* For a block off the stack: its function, and an address just below that function's frame. */
struct moved_frame {
    const void *function; /* NULL if the address is in no such block */
    intptr_t below;
};

__attribute__((no_sanitize("address"))) static inline struct moved_frame
sanitizer_moved_frame(intptr_t address)
{
    void *stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
    void *start, *end;
    void *below =
        stack ? __asan_addr_is_in_fake_stack(stack, as_pointer(address), &start, &end) : NULL;
    /* The block's header ends with those two. */
    return (struct moved_frame){below ? ((void **)start)[-2] : NULL, (intptr_t)below};
}

/* Sets `*offset` from ORIGIN_NAME, and returns the end of the variable; or 0 if none is known. */
static inline intptr_t sanitizer_find_variable(struct range frame, intptr_t address,
                                               int64_t *offset)
{
    if (!__asan_locate_address ||
        (range_holds(frame, address) &&
         !__asan_region_is_poisoned(as_pointer(frame.start), (size_t)(frame.end - frame.start))))
        return 0;
    char name[BUFFER_NAMES_BYTES] = "";
    void *start = NULL;
    size_t bytes = 0;
    __asan_locate_address(as_pointer(address), name, sizeof name, &start, &bytes);
    struct range variable = {(intptr_t)start, (intptr_t)start + (intptr_t)bytes};
    if (!range_holds(variable, address))
        return 0;
    *offset = place_of_name(name) + address - variable.start;
    return variable.end;
}

#endif
