#include "core/common/sequence.h"

#include "core/common/basic.h"

#include <mpi.h>

#define PRIME ((UINT64_C(1) << 61) - 1)
#define BASE UINT64_C(0x13c6ef372fe94f83)

static uint64_t add(uint64_t a, uint64_t b)
{
    return a + b >= PRIME ? a + b - PRIME : a + b;
}

static uint64_t multiply(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return add((uint64_t)product & PRIME, (uint64_t)(product >> 61));
}

struct polynomial {
    uint64_t hash, shift;
};

static struct polynomial append(struct polynomial head, struct polynomial tail)
{
    return (struct polynomial){add(head.hash, multiply(head.shift, tail.hash)),
                               multiply(head.shift, tail.shift)};
}

static struct polynomial repeat(struct polynomial unit, int64_t times)
{
    struct polynomial result = {0, 1};
    for (; times > 0; times >>= 1) {
        if (times & 1)
            result = append(result, unit);
        unit = append(unit, unit);
    }
    return result;
}

static struct polynomial polynomial_of(struct sequence sequence)
{
    if (sequence.only)
        return repeat((struct polynomial){sequence.only, BASE}, sequence.length);
    return (struct polynomial){sequence.hash, sequence.shift};
}

struct sequence sequence_of(uint32_t basic, int64_t length)
{
    if (length == 0)
        return (struct sequence){0};
    return (struct sequence){.length = length,
                             .only = (uint16_t)basic,
                             .first = (uint16_t)basic,
                             .holds_packed = basic == abi_value(MPI_PACKED)};
}

struct sequence sequence_join(struct sequence head, struct sequence tail)
{
    if (head.length == 0 || tail.length == 0)
        return head.length == 0 ? tail : head;
    if (head.only && head.only == tail.only)
        return sequence_of(head.only, head.length + tail.length);

    struct polynomial joined = append(polynomial_of(head), polynomial_of(tail));
    return (struct sequence){.length = head.length + tail.length,
                             .hash = joined.hash,
                             .shift = joined.shift,
                             .first = head.first,
                             .holds_packed = head.holds_packed || tail.holds_packed};
}

struct sequence sequence_repeat(struct sequence sequence, int64_t times)
{
    if (sequence.only || sequence.length == 0 || times == 0)
        return sequence_of(sequence.only, sequence.length * times);

    struct polynomial repeated = repeat(polynomial_of(sequence), times);
    sequence.length *= times;
    sequence.hash = repeated.hash;
    sequence.shift = repeated.shift;
    return sequence;
}

struct signature sequence_signature(struct sequence sequence)
{
    /* Nothing says what packed bytes hold, so a sequence with any of them agrees with all. */
    uint32_t only = sequence.holds_packed ? abi_value(MPI_PACKED) : sequence.only;
    if (only)
        return signature_of_basic(only);
    return (struct signature){.hash = sequence.hash, .first = sequence.first};
}
