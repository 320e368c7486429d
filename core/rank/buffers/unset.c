#include "core/rank/buffers/unset.h"

#include "core/common/basic.h"
#include "core/rank/buffers/storage.h"
#include "core/rank/call/valgrind.h"
#include "core/rank/transport/link.h"
#include "core/wire/watch_filter.h"

#include <string.h>

enum { OPERAND_BYTES = 1 << 16, MESSAGE_BYTES = 64, TOLD_SITES = 256, STACK_BYTES = 2048 };

/* Among many random integers, some would be near the pattern by chance. */
enum { COUNTER_BYTES = 256 };

/* clang has patterns of its own for local variables. Test data often looks the same, so they count
 * only in a program that it has filled. */
extern const char mpisim_filled_by_clang[] __attribute__((weak, visibility("default")));
enum { CLANG_BYTE = 0xaa, CLANG_REAL_BYTE = 0xff, CLANG_INT = -1431655766 };

/* The pattern is huge as a real number, and so survives sums and scaling. gfortran has a NaN of
 * its own in its place. */
static bool is_unset_double(uint64_t bits)
{
    const uint64_t sign = UINT64_C(1) << 63, quiet = UINT64_C(1) << 51;
    double size;
    memcpy(&size, &(uint64_t){bits & ~sign}, sizeof size);
    return (bits & ~(sign | quiet)) == UINT64_C(0x7ff4000000000000) ||
           ((bits & ~sign) >> 52 < 0x7ff && size > 1.1e300 && size < 9e305);
}

static bool is_unset_float(uint32_t bits)
{
    const uint32_t sign = UINT32_C(1) << 31, quiet = UINT32_C(1) << 22;
    float size;
    memcpy(&size, &(uint32_t){bits & ~sign}, sizeof size);
    return (bits & ~(sign | quiet)) == UINT32_C(0x7fa00000) ||
           ((bits & ~sign) >> 23 < 0xff && size > 1.1e36F && size < 1.7e38F);
}

/* gfortran gives a long integer the value of the pattern of an int. */
static bool is_unset_integer(int64_t value, bool may_have_counted)
{
    if (value >> 32 == UNSET_INT)
        return true;
    return may_have_counted ? unset_is_near(value) : value == UNSET_INT;
}

struct scan {
    int64_t bytes;  /* so far */
    int64_t first;  /* the position of the first suspect, or -1 */
    bool is_inside; /* a value that was set follows it */
};

/* 0 if it is not looked at. A byte has the pattern too often by chance, unless it is a bool. */
static int width_of(const struct basic *basic)
{
    switch (basic ? basic->format : FORMATS) {
    case FORMAT_UINT8:
        return basic->family == FAMILY_LOGICAL;
    case FORMAT_INT16:
    case FORMAT_UINT16:
        return sizeof(int16_t);
    case FORMAT_INT32:
    case FORMAT_UINT32:
    case FORMAT_FLOAT:
        return sizeof(int32_t);
    case FORMAT_INT64:
    case FORMAT_UINT64:
    case FORMAT_DOUBLE:
        return sizeof(int64_t);
    case FORMAT_LONG_DOUBLE:
        return sizeof(long double);
    default:
        return 0;
    }
}

/* Arithmetic keeps the NaN of a real number, and counting keeps the upper half of an integer. */
static bool is_unset_by_clang(const unsigned char *at, enum basic_format format, int width,
                              bool may_have_counted)
{
    bool is_real =
        format == FORMAT_FLOAT || format == FORMAT_DOUBLE || format == FORMAT_LONG_DOUBLE;
    int first = !is_real && may_have_counted && width >= (int)sizeof(int) ? width / 2 : 0;
    for (int i = first; i < smaller(width, sizeof(int64_t)); i++)
        if (at[i] != (is_real ? CLANG_REAL_BYTE : CLANG_BYTE))
            return false;
    return width != sizeof(int16_t) || may_have_counted;
}

static bool is_unset(const void *at, enum basic_format format, int width, bool may_have_counted)
{
    if (mpisim_filled_by_clang && is_unset_by_clang(at, format, width, may_have_counted))
        return true;
    if (width == sizeof(int32_t)) {
        int32_t value;
        memcpy(&value, at, sizeof value);
        return format == FORMAT_FLOAT ? is_unset_float(value)
                                      : is_unset_integer(value, may_have_counted);
    }
    if (width == sizeof(int64_t)) {
        int64_t value;
        memcpy(&value, at, sizeof value);
        return format == FORMAT_DOUBLE ? is_unset_double(value)
                                       : is_unset_integer(value, may_have_counted);
    }
    /* Of a long double, the first bytes will do. Among many shorts, some have any value. */
    const int64_t pattern = (int64_t)(UINT64_MAX / UINT8_MAX * UNSET_BYTE);
    return (width != sizeof(int16_t) || may_have_counted) &&
           memcmp(at, &pattern, (size_t)smaller(width, sizeof pattern)) == 0;
}

static bool scan_run(void *context, intptr_t address, int64_t bytes, uint32_t type)
{
    struct scan *scan = context;
    const struct basic *basic = basic_find(type);
    int width = width_of(basic);
    for (int64_t at = 0; width > 0 && at + width <= bytes && !scan->is_inside; at += width) {
        if (!is_unset(as_pointer(address + at), basic->format, width,
                      scan->bytes + at < COUNTER_BYTES))
            scan->is_inside = scan->first >= 0;
        else if (scan->first < 0)
            scan->first = scan->bytes + at;
    }
    scan->bytes += bytes;
    return !scan->is_inside;
}

static struct scan scan_start(struct buffer buffer, int64_t limit)
{
    struct scan scan = {.first = -1};
    int64_t bytes = smaller(buffer_bytes(buffer), limit);
    if (bytes == 0 || under_valgrind())
        return scan;
    if (buffer.type->dense && basic_find(buffer.type->basic))
        scan_run(&scan, (intptr_t)buffer.address + buffer.type->true_lb, bytes, buffer.type->basic);
    else
        buffer_visit_typed(buffer, 0, bytes, scan_run, &scan);
    return scan;
}

SELDOM static void tell(enum unset_use use, int64_t element)
{
    static site_id told[UNSET_USES][TOLD_SITES];
    struct entry entry = link_entry(ENTRY_UNSET);
    site_id *latest = &told[use == UNSET_FALSE ? UNSET_TRUE : use][entry.site % TOLD_SITES];
    if (*latest == entry.site)
        return;
    *latest = entry.site;
    entry.unset = (struct unset_value){use, element};
    link_write(&entry);
}

void mpisim_watch_print(const void *caller)
{
    if (call_current() || !link_is_open())
        return;
    struct call call;
    call_begin_aside(&call, caller);
    tell(UNSET_PRINTED, 0);
    call_end(&call, MPI_SUCCESS);
}

void mpisim_watch_print_number(const void *number, size_t bytes, bool is_real, const void *caller)
{
    enum basic_format real = bytes == sizeof(float) ? FORMAT_FLOAT : FORMAT_DOUBLE;
    if ((bytes == sizeof(float) || bytes == sizeof(double)) &&
        is_unset(number, is_real ? real : FORMAT_INT64, (int)bytes, true))
        mpisim_watch_print(caller);
}

static bool has_counted_from(int32_t value, int32_t pattern)
{
    return value > pattern && value < pattern / 4;
}

static void check_first_int(struct buffer buffer)
{
    const struct basic *basic = basic_find(buffer.type->basic);
    int32_t value;
    if (!basic || basic->format != FORMAT_INT32 || buffer_bytes(buffer) == 0 || under_valgrind())
        return;
    buffer_pack(buffer, 0, sizeof value, (unsigned char *)&value);
    if (basic->family == FAMILY_LOGICAL)
        tell(value ? UNSET_TRUE : UNSET_FALSE, 0);
    /* One int by itself is often a counter, which may have come a long way. */
    else if (buffer_bytes(buffer) == sizeof value &&
             (has_counted_from(value, UNSET_INT) ||
              (mpisim_filled_by_clang && has_counted_from(value, CLANG_INT))))
        tell(UNSET_REDUCED, 0);
}

/* A program may mean values that are only near the pattern. */
static void check_private_copy(struct buffer buffer)
{
    unsigned char start[MESSAGE_BYTES];
    int64_t bytes = smaller(buffer_bytes(buffer), MESSAGE_BYTES), same = 0;
    buffer_pack(buffer, 0, bytes, start);
    bool is_of_clang = mpisim_filled_by_clang && bytes > 0 && *start == CLANG_BYTE;
    while (same < bytes && start[same] == (is_of_clang ? CLANG_BYTE : UNSET_BYTE))
        same++;
    if (same == bytes && bytes >= (int64_t)sizeof(int))
        storage_tell_unset(buffer);
}

__attribute__((noinline, no_sanitize("address"))) void unset_fill_stack(void)
{
    unsigned char room[STACK_BYTES];
    memset(room, link_settings()->zeroes_memory ? 0 : UNSET_BYTE, sizeof room);
    __asm__ volatile("" : : "r"(room) : "memory");
}

void unset_check_operand(struct buffer buffer)
{
    check_first_int(buffer);
    struct scan scan = scan_start(buffer, OPERAND_BYTES);
    if (scan.first == 0)
        check_private_copy(buffer);
    if (scan.first >= 0)
        tell(scan.first < buffer.type->size || scan.is_inside ? UNSET_REDUCED : UNSET_SENT,
             scan.first / buffer.type->size);
}

void unset_check_message(struct buffer buffer)
{
    struct scan scan = scan_start(buffer, MESSAGE_BYTES);
    if (scan.first == 0)
        check_private_copy(buffer);
    if (scan.first == 0 || scan.is_inside)
        tell(UNSET_SENT, scan.first / buffer.type->size);
}
