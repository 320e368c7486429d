#include "core/rank/datatype/external32.h"

#include "core/rank/datatype/typemap.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are reversed on the way");

struct conversion {
    bool packs;
    unsigned char *stream;
};

/* One number: a basic value, or half of a complex one. */
struct external_number {
    enum basic_format format;
    int size, external_size;
};

static void reverse(unsigned char *to, const unsigned char *from, int size)
{
    for (int i = 0; i < size; i++)
        to[i] = from[size - 1 - i];
}

/* An integer that is too wide keeps its low bytes. */
static void pack_number(struct external_number number, const unsigned char *memory,
                        unsigned char *stream)
{
    quad widened;
    if (number.format == FORMAT_LONG_DOUBLE) {
        long double value;
        memcpy(&value, memory, sizeof value);
        widened = value;
        memory = (const unsigned char *)&widened;
    }
    reverse(stream, memory, number.external_size);
}

static void unpack_number(struct external_number number, unsigned char *memory,
                          const unsigned char *stream)
{
    if (number.format == FORMAT_LONG_DOUBLE) {
        typedef long double unaligned __attribute__((aligned(1), may_alias));
        quad value;
        reverse((unsigned char *)&value, stream, sizeof value);
        *(unaligned *)memory = (long double)value;
        return;
    }
    reverse(memory, stream, number.external_size);
    bool negative = number.format == FORMAT_INT64 && (signed char)*stream < 0;
    for (int i = number.external_size; i < number.size; i++)
        memory[i] = negative ? UINT8_MAX : 0;
}

static bool convert_run(void *context, intptr_t address, int64_t bytes, uint32_t type)
{
    struct conversion *conversion = context;
    const struct basic *basic = basic_find(type);
    struct external_number number = {basic->format, basic->size / basic_parts(basic),
                                     basic->external32_size / basic_parts(basic)};
    unsigned char *memory = (unsigned char *)address; /* NOLINT(performance-no-int-to-ptr) */
    unsigned char *stream = conversion->stream;
    for (int64_t at = 0; at < bytes; at += number.size, stream += number.external_size) {
        if (conversion->packs)
            pack_number(number, memory + at, stream);
        else
            unpack_number(number, memory + at, stream);
    }
    conversion->stream = stream;
    return true;
}

int64_t external32_size(const struct datatype *type)
{
    return type->map->external32_size;
}

void external32_pack(struct buffer buffer, int64_t bytes, void *stream)
{
    buffer_visit_typed(buffer, 0, bytes, convert_run, &(struct conversion){true, stream});
}

void external32_unpack(struct buffer buffer, int64_t bytes, const void *stream)
{
    buffer_visit_typed(buffer, 0, bytes, convert_run,
                       &(struct conversion){false, (unsigned char *)stream});
}
