#include "core/rank/collective/difference.h"

#include "core/common/basic.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Rounding may change a value by a share of its own size, or by so many units in the last place of
 * the element's largest value for each operand, as in the low part of a compensated sum. */
enum { LAST_PLACES = 256 };
static const struct precision {
    int bytes;
    long double share, epsilon;
} precisions[FORMATS] = {
    [FORMAT_FLOAT] = {sizeof(float), 1e-3L, FLT_EPSILON},
    [FORMAT_DOUBLE] = {sizeof(double), 1e-5L, DBL_EPSILON},
    [FORMAT_LONG_DOUBLE] = {sizeof(long double), 1e-5L, DBL_EPSILON},
    [FORMAT_QUAD] = {sizeof(quad), 1e-5L, DBL_EPSILON},
};

struct element_comparison {
    const struct operands *operands;
    struct element_results results;
    struct difference *gravest;
    int64_t position; /* of the next run */
    long double largest;
};

static long double real_at(const unsigned char *bytes, enum basic_format format)
{
    union {
        float single;
        double twice;
        long double extended;
        quad fourfold;
    } value;
    memcpy(&value, bytes, (size_t)precisions[format].bytes);
    return format == FORMAT_FLOAT    ? value.single
           : format == FORMAT_DOUBLE ? value.twice
           : format == FORMAT_QUAD   ? (long double)value.fourfold
                                     : value.extended;
}

static int64_t integer_at(const unsigned char *value, int bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, value, (size_t)smaller(bytes, sizeof bits));
    int unused = 64 - 8 * (int)smaller(bytes, sizeof bits);
    return (int64_t)(bits << unused) >> unused;
}

static const unsigned char *operand_of(const struct element_comparison *comparison, int member)
{
    return operands_at(comparison->operands, member, comparison->results.element);
}

static long double finite_maximum(long double largest, long double value)
{
    return isfinite(value) && fabsl(value) > largest ? fabsl(value) : largest;
}

/* Of the operands and the usual result. It is NaN if one of them is. */
static long double largest_at(const struct element_comparison *comparison, int64_t at,
                              enum basic_format format)
{
    long double largest = finite_maximum(0, real_at(comparison->results.usual + at, format));
    for (int member = 0; member < comparison->operands->members; member++) {
        long double value = real_at(operand_of(comparison, member) + at, format);
        if (isnan(value))
            return value;
        largest = finite_maximum(largest, value);
    }
    return largest;
}

/* Overflow is rounding too, and no order is defined among NaNs. */
static bool is_rounding(const struct element_comparison *comparison, int64_t at,
                        enum basic_format format, long double largest_in_element)
{
    long double usual = real_at(comparison->results.usual + at, format);
    long double other = real_at(comparison->results.other + at, format);
    long double largest = largest_at(comparison, at, format);
    if (!isfinite(usual) || !isfinite(other) || isnan(largest))
        return true;
    long double last_places = LAST_PLACES * precisions[format].epsilon * largest_in_element;
    return fabsl(usual - other) <=
           precisions[format].share * largest + last_places * comparison->operands->members;
}

static bool is_of_an_operand(const struct element_comparison *comparison,
                             const unsigned char *result, int64_t at, int bytes)
{
    for (int member = 0; member < comparison->operands->members; member++)
        if (memcmp(operand_of(comparison, member) + at, result + at, (size_t)bytes) == 0)
            return true;
    return false;
}

static void show_value(char *text, const unsigned char *value, enum basic_format format, int bytes)
{
    if (precisions[format].bytes > 0) {
        snprintf(text, VALUE_TEXT_BYTES, "%.7Lg", real_at(value, format));
        return;
    }
    uint64_t bits = 0;
    memcpy(&bits, value, (size_t)smaller(bytes, sizeof bits));
    if (format >= FORMAT_UINT8)
        snprintf(text, VALUE_TEXT_BYTES, "%" PRIu64, bits);
    else
        snprintf(text, VALUE_TEXT_BYTES, "%" PRId64, integer_at(value, bytes));
}

static void note(const struct element_comparison *comparison, int64_t at, enum basic_format format,
                 int bytes, enum difference_kind if_kept)
{
    const struct element_results *results = &comparison->results;
    bool is_kept = is_of_an_operand(comparison, results->usual, at, bytes) &&
                   is_of_an_operand(comparison, results->other, at, bytes);
    enum difference_kind kind = is_kept ? if_kept : DIFFERENCE_COMPUTED;
    if (memcmp(results->usual + at, results->repeated + at, (size_t)bytes) != 0)
        kind = DIFFERENCE_UNSTEADY;
    struct difference *gravest = comparison->gravest;
    if (kind <= gravest->kind)
        return;
    *gravest = (struct difference){kind, results->element, at};
    show_value(gravest->usual, results->usual + at, format, bytes);
    show_value(gravest->other, results->other + at, format, bytes);
}

/* Bytes may stand for a whole struct, so any aligned ones may be a float or a double. */
static bool may_be_rounding(const struct element_comparison *comparison, int64_t offset,
                            int64_t run_bytes, enum basic_format format, long double largest)
{
    int bytes = precisions[format].bytes;
    int64_t start = offset - offset % bytes;
    return start + bytes <= run_bytes &&
           is_rounding(comparison, comparison->position + start, format, largest);
}

static void compare_untyped(const struct element_comparison *comparison, int64_t bytes)
{
    const struct element_results *results = &comparison->results;
    for (int64_t offset = 0, at = comparison->position; offset < bytes; offset++, at++)
        if (results->usual[at] != results->other[at] &&
            !may_be_rounding(comparison, offset, bytes, FORMAT_DOUBLE, comparison->largest) &&
            !may_be_rounding(comparison, offset, bytes, FORMAT_FLOAT, 0))
            note(comparison, at, FORMAT_UINT8, 1, DIFFERENCE_KEPT_BYTES);
}

static bool is_untyped(const struct operands *operands, const struct basic *basic)
{
    return !basic || (basic->size == 1 && operands->type->size > 1);
}

static bool compare_run(void *context, intptr_t address, int64_t bytes, uint32_t type)
{
    struct element_comparison *comparison = context;
    const struct element_results *results = &comparison->results;
    const struct basic *basic = basic_find(type);
    if (is_untyped(comparison->operands, basic)) {
        compare_untyped(comparison, bytes);
    } else if (basic->format != FORMAT_HALF) { /* which is too coarse to tell from rounding */
        int size = basic->size / basic_parts(basic);
        bool is_real = precisions[basic->format].bytes > 0;
        for (int64_t at = comparison->position; at < comparison->position + bytes; at += size)
            if (memcmp(results->usual + at, results->other + at, (size_t)size) != 0 &&
                !(is_real && is_rounding(comparison, at, basic->format, comparison->largest)))
                note(comparison, at, basic->format, size, DIFFERENCE_KEPT);
    }
    comparison->position += bytes;
    return true;
}

static bool measure_run(void *context, intptr_t address, int64_t bytes, uint32_t type)
{
    struct element_comparison *comparison = context;
    const struct basic *basic = basic_find(type);
    enum basic_format format =
        is_untyped(comparison->operands, basic) ? FORMAT_DOUBLE : basic->format;
    int size = precisions[format].bytes;
    for (int64_t offset = 0; size > 0 && offset + size <= bytes; offset += size)
        comparison->largest = finite_maximum(
            comparison->largest, largest_at(comparison, comparison->position + offset, format));
    comparison->position += bytes;
    return true;
}

void difference_find(const struct operands *operands, struct element_results results,
                     struct difference *gravest)
{
    struct buffer element = {NULL, 1, operands->type};
    int64_t bytes = operands->type->size;
    if (memcmp(results.usual, results.other, (size_t)bytes) == 0)
        return;
    struct element_comparison comparison = {operands, results, gravest};
    buffer_visit_typed(element, 0, bytes, measure_run, &comparison);
    comparison.position = 0;
    buffer_visit_typed(element, 0, bytes, compare_run, &comparison);
}

struct length_search {
    const struct operands *operands;
    struct element_results results;
    int64_t end;          /* the byte by which the list must have ended */
    int64_t position;     /* of the next run */
    int64_t values;       /* before the end */
    long double shortest; /* in values, with the length itself if that comes first */
};

/* A length stands before its list or last of all. */
static bool search_run(void *context, intptr_t address, int64_t bytes, uint32_t type)
{
    struct length_search *search = context;
    const struct basic *basic = basic_find(type);
    bool is_raw = is_untyped(search->operands, basic);
    int size = is_raw ? (int)sizeof(int32_t) : basic->size / basic_parts(basic);
    const unsigned char *usual = search->results.usual, *other = search->results.other;
    for (int64_t at = search->position; at + size <= search->position + bytes; at += size) {
        bool is_before = at + size <= search->end;
        search->values += is_before;
        if ((!is_before && at + size != search->operands->type->size) ||
            memcmp(usual + at, other + at, (size_t)size) != 0)
            continue;
        long double value = !is_raw && precisions[basic->format].bytes > 0
                                ? real_at(usual + at, basic->format)
                                : (long double)integer_at(usual + at, size);
        if (value >= -1 && value < INT32_MAX && value == (int32_t)value &&
            value + is_before < search->shortest)
            search->shortest = value + is_before;
    }
    search->position += bytes;
    return true;
}

bool difference_may_follow_list(const struct operands *operands, struct element_results results,
                                int64_t byte)
{
    struct length_search search = {operands, results, byte, .shortest = INFINITY};
    buffer_visit_typed((struct buffer){NULL, 1, operands->type}, 0, operands->type->size,
                       search_run, &search);
    return search.shortest <= (long double)search.values;
}
