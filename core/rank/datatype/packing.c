#include "core/rank/datatype/packing.h"

#include "core/rank/call/memory.h"
#include "core/rank/datatype/typemap.h"

#include <uthash.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A walk through a packed buffer, from its start. */
struct pass {
    int64_t position; /* -1 once it has gone astray */
    struct sequence types;
};

/* What is known of one packed buffer. */
struct unit {
    const void *address;
    int64_t bytes;
    XXH64_state_t digest;
    struct signature contents; /* with no hash if only the first type is known */
    struct place origin;
    struct pass packing, unpacking;
    UT_hash_handle hh;
};

static struct unit *units;

static struct unit *find(const void *address)
{
    struct unit *unit;
    HASH_FIND_PTR(units, &address, unit);
    return unit;
}

static void drop(struct unit *unit)
{
    HASH_DEL(units, unit);
    free(unit);
}

static struct unit *begin(const void *address, struct place origin)
{
    packing_forget(address);
    struct unit *unit = memory_new(1, sizeof *unit);
    *unit = (struct unit){.address = address, .origin = origin};
    XXH64_reset(&unit->digest, 0);
    HASH_ADD_PTR(units, address, unit);
    return unit;
}

static void extend(struct unit *unit, int64_t bytes)
{
    XXH64_update(&unit->digest, (const char *)unit->address + unit->bytes, bytes);
    unit->bytes += bytes;
}

static bool is_intact(const struct unit *unit, int64_t room)
{
    return unit->bytes <= room &&
           XXH64(unit->address, unit->bytes, 0) == XXH64_digest(&unit->digest);
}

static bool is_plainly_packed(struct buffer buffer)
{
    return buffer.type->object.handle == abi_value(MPI_PACKED);
}

void packing_forget(const void *packed)
{
    struct unit *unit = find(packed);
    if (unit)
        drop(unit);
}

/* Programs pack anything as bytes, so those end a pass. */
static bool advance(struct pass *pass, int64_t position, struct buffer data)
{
    struct sequence types = sequence_repeat(data.type->map->sequence, data.count);
    bool follows = position == pass->position && data.type->basic != abi_value(MPI_BYTE) &&
                   !types.holds_packed;
    pass->position = follows ? position + buffer_bytes(data) : -1;
    if (follows)
        pass->types = sequence_join(pass->types, types);
    return follows;
}

void packing_note_packed(const void *packed, int64_t position, struct buffer data)
{
    if (buffer_bytes(data) == 0)
        return;
    struct unit *unit = position == 0 ? begin(packed, place_here(call_site())) : find(packed);
    if (!unit)
        return;
    if (!advance(&unit->packing, position, data)) {
        drop(unit);
        return;
    }
    unit->contents = sequence_signature(unit->packing.types);
    extend(unit, buffer_bytes(data));
}

void packing_check_unpacked(const void *packed, int64_t room, int64_t position, struct buffer data)
{
    struct unit *unit = find(packed);
    if (!unit || buffer_bytes(data) == 0)
        return;
    if (position == 0)
        unit->unpacking = (struct pass){0};
    if (!advance(&unit->unpacking, position, data))
        return;
    struct signature read = sequence_signature(unit->unpacking.types);
    bool at_end = unit->unpacking.position == unit->bytes;
    bool differs = read.first != unit->contents.first ||
                   (at_end && unit->contents.hash && read.hash != unit->contents.hash);
    char text[SIGNATURE_TEXT_BYTES];
    if (differs && is_intact(unit, room))
        call_fault_with(RULE_UNPACK_TYPE_MISMATCH, .packed = site_elsewhere(unit->origin),
                        .unpacked = signature_describe(text, read, unit->unpacking.position),
                        .first_packed = basic_name(unit->contents.first));
    /* Once it has been read, the buffer may be filled again in ways that are not seen here. */
    if (differs || at_end)
        drop(unit);
}

struct signature packing_signature(struct buffer sent)
{
    int64_t bytes = buffer_bytes(sent);
    struct signature signature = datatype_signature(sent.type, bytes);
    const struct unit *unit = is_plainly_packed(sent) ? find(sent.address) : NULL;
    if (!unit)
        return signature;
    if (is_intact(unit, bytes)) {
        signature.first = unit->contents.first;
        signature.hash = unit->bytes == bytes ? unit->contents.hash : 0;
    }
    packing_forget(sent.address);
    return signature;
}

void packing_note_received(struct buffer buffer, const struct completion *message)
{
    struct signature signature = message->signature;
    if (signature.basic != abi_value(MPI_PACKED) || signature.first == signature.basic ||
        !is_plainly_packed(buffer) || message->bytes > buffer.count)
        return;
    struct unit *unit = begin(buffer.address, message->sender);
    unit->contents = signature;
    unit->packing.position = -1;
    extend(unit, message->bytes);
}
