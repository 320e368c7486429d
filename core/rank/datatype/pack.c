/* pack.c: MPI_Pack and MPI_Unpack, in the machine's representation and in external32. */
#include "core/rank/buffers/guard.h"
#include "core/rank/datatype/external32.h"
#include "core/rank/datatype/packing.h"
#include "impl.h"

#include <string.h>

/* The program's buffer of packed bytes. */
struct packed {
    const char *argument;
    const void *address;
    MPI_Count size, *position;
};

/* Checks both buffers, and moves the position past `bytes`, which begin at `*stream`. */
static int advance(struct packed packed, int64_t bytes, struct buffer data, enum access access,
                   void **stream)
{
    int64_t position = *packed.position;
    if (position < 0 || position > packed.size || bytes > packed.size - position)
        return call_fault(RULE_PACK_OUT_OF_BOUNDS, .bytes = DECIMAL(bytes),
                          .position = DECIMAL(position), .argument = packed.argument,
                          .size = DECIMAL(packed.size));

    bool packs = access == ACCESS_READ;
    *stream = packed.address ? (char *)packed.address + position : NULL;
    struct buffer part = {*stream, bytes, datatype_predefined(MPI_PACKED)};
    int error;
    if ((error = guard_check(data, access, packs ? "inbuf" : "outbuf")) ||
        (error = guard_check(part, packs ? ACCESS_WRITE : ACCESS_READ, packed.argument)) ||
        (error = packs ? guard_check_apart(data, part) : guard_check_apart(part, data)))
        return error;
    *packed.position += bytes;
    return MPI_SUCCESS;
}

static int multiply(MPI_Count count, int64_t each, MPI_Count *size)
{
    if (__builtin_mul_overflow(count, each, size))
        return call_fault(RULE_DATATYPE_TOO_LARGE);
    return MPI_SUCCESS;
}

int impl_pack(struct buffer in, void *outbuf, MPI_Count outsize, MPI_Count *position,
              struct comm *comm)
{
    void *stream = NULL;
    int error = advance((struct packed){"outbuf", outbuf, outsize, position}, buffer_bytes(in), in,
                        ACCESS_READ, &stream);
    if (error)
        return error;
    buffer_pack(in, 0, buffer_bytes(in), stream);
    packing_note_packed(outbuf, *position - buffer_bytes(in), in);
    return MPI_SUCCESS;
}

int impl_unpack(const void *inbuf, MPI_Count insize, MPI_Count *position, struct buffer out,
                struct comm *comm)
{
    void *stream = NULL;
    int error = advance((struct packed){"inbuf", inbuf, insize, position}, buffer_bytes(out), out,
                        ACCESS_WRITE, &stream);
    if (error)
        return error;
    buffer_unpack(out, 0, buffer_bytes(out), stream);
    packing_check_unpacked(inbuf, insize, *position - buffer_bytes(out), out);
    return MPI_SUCCESS;
}

int impl_pack_size(MPI_Count incount, struct datatype *datatype, struct comm *comm, MPI_Count *size)
{
    return multiply(incount, datatype->size, size);
}

int impl_pack_external_size(const char *datarep, MPI_Count incount, struct datatype *datatype,
                            MPI_Count *size)
{
    if (strcmp(datarep, "external32") != 0)
        return call_fault(RULE_UNKNOWN_DATA_REPRESENTATION, .datarep = datarep);
    return multiply(incount, external32_size(datatype), size);
}

int impl_pack_external(const char *datarep, struct buffer in, void *outbuf, MPI_Count outsize,
                       MPI_Count *position)
{
    MPI_Count bytes = 0;
    void *stream = NULL;
    int error = impl_pack_external_size(datarep, in.count, in.type, &bytes);
    if (!error)
        error = advance((struct packed){"outbuf", outbuf, outsize, position}, bytes, in,
                        ACCESS_READ, &stream);
    if (!error)
        external32_pack(in, buffer_bytes(in), stream);
    return error;
}

int impl_unpack_external(const char *datarep, const void *inbuf, MPI_Count insize,
                         MPI_Count *position, struct buffer out)
{
    MPI_Count bytes = 0;
    void *stream = NULL;
    int error = impl_pack_external_size(datarep, out.count, out.type, &bytes);
    if (!error)
        error = advance((struct packed){"inbuf", inbuf, insize, position}, bytes, out, ACCESS_WRITE,
                        &stream);
    if (!error)
        external32_unpack(out, buffer_bytes(out), stream);
    return error;
}
