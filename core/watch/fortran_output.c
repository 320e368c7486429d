/* PRINT and WRITE read their items inside libgfortran, which is not instrumented. */
#include "core/watch/hooks.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

/* The start of gfortran's array descriptor. */
struct descriptor_head {
    const void *first;
    size_t offset, element_bytes;
};

void __real__gfortran_transfer_integer_write(void *unit, const void *item, int kind);
void __real__gfortran_transfer_real_write(void *unit, const void *item, int kind);
void __real__gfortran_transfer_array_write(void *unit, const struct descriptor_head *array,
                                           int kind, size_t text_length);

void __wrap__gfortran_transfer_integer_write(void *unit, const void *item, int kind)
{
    hook_range(item, kind, false, CALLER);
    mpisim_watch_print_number(item, kind, false, CALLER);
    __real__gfortran_transfer_integer_write(unit, item, kind);
}

void __wrap__gfortran_transfer_real_write(void *unit, const void *item, int kind)
{
    hook_range(item, kind, false, CALLER);
    mpisim_watch_print_number(item, kind, true, CALLER);
    __real__gfortran_transfer_real_write(unit, item, kind);
}

void __wrap__gfortran_transfer_array_write(void *unit, const struct descriptor_head *array,
                                           int kind, size_t text_length)
{
    hook_range(array->first, array->element_bytes, false, CALLER);
    __real__gfortran_transfer_array_write(unit, array, kind, text_length);
}

/* NOLINTEND(bugprone-reserved-identifier) */
