#include "core/common/signature.h"

#include "core/common/basic.h"

#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>

static bool either_is(struct signature a, struct signature b, MPI_Datatype basic)
{
    return a.basic == abi_value(basic) || b.basic == abi_value(basic);
}

enum signature_verdict signature_compare(struct signature sent, struct signature expected)
{
    if ((sent.hash == expected.hash && sent.basic == expected.basic) ||
        either_is(sent, expected, MPI_PACKED))
        return SIGNATURE_AGREES;
    return either_is(sent, expected, MPI_BYTE) ? SIGNATURE_BYTE_AND_TYPED : SIGNATURE_DIFFERS;
}

const char *signature_describe(char text[SIGNATURE_TEXT_BYTES], struct signature signature,
                               int64_t bytes)
{
    const struct basic *basic = basic_find(signature.basic);
    const char *unit = bytes == 1 ? "byte" : "bytes";
    if (bytes == 0 || signature.first == 0)
        snprintf(text, SIGNATURE_TEXT_BYTES, "%" PRId64 " %s", bytes, unit);
    else if (!basic)
        snprintf(text, SIGNATURE_TEXT_BYTES, "%" PRId64 " %s of mixed types (%s first)", bytes,
                 unit, basic_name(signature.first));
    else if (bytes % basic->size != 0)
        snprintf(text, SIGNATURE_TEXT_BYTES, "%" PRId64 " %s of %s", bytes, unit, basic->name);
    else
        snprintf(text, SIGNATURE_TEXT_BYTES, "%" PRId64 " %s", bytes / basic->size, basic->name);
    return text;
}
