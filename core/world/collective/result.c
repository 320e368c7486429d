#include "core/world/collective/result.h"

#include "core/common/reduce.h"

#include <mpi.h>

static bool holds(const struct payload *payload, int64_t skip, int64_t bytes)
{
    return (uint64_t)(skip + bytes) <= payload->bytes;
}

/* Sizes have been compared by now, so only a damaged channel can ask for bytes that are missing. */
static struct payload slice(const struct world *world, const struct payload *whole, int64_t skip,
                            int64_t bytes)
{
    if (!holds(whole, skip, bytes))
        return (struct payload){0};
    return payload_slice(world->setup.heap, whole, skip, bytes);
}

static void copy_out(const struct world *world, unsigned char *to, const struct payload *from,
                     int64_t skip, int64_t bytes)
{
    if (holds(from, skip, bytes))
        memcpy(to, (const unsigned char *)payload_data(world->setup.heap, from) + skip, bytes);
}

/* The same part of each member's data, laid end to end. */
static struct payload concatenate(struct world *world, const struct instance *instance,
                                  struct member_range span, int64_t skip, int64_t bytes)
{
    struct payload result = {0};
    unsigned char *to = world_payload(world, &result, span.count * bytes);
    for (int i = 0; to && i < span.count; i++)
        copy_out(world, to + i * bytes, &instance->members[span.first + i].data, skip, bytes);
    return result;
}

/* Predefined operations commute, so folding into either operand keeps the order of the sum. */
static void fold_into(const struct world *world, struct member *total, const struct member *operand)
{
    const struct heap *heap = world->setup.heap;
    const struct share *share = &total->share;
    if (operand->data.bytes == total->data.bytes && reduce_supported(share->op, share->type))
        reduce_apply(share->op, share->type, payload_data(heap, &operand->data),
                     payload_data(heap, &total->data), total->data.bytes);
}

/* Uses up the first member's operand. */
static struct payload fold(const struct world *world, struct instance *instance,
                           struct member_range span)
{
    struct member *total = &instance->members[span.first];
    for (int i = 1; i < span.count; i++)
        fold_into(world, total, total + i);
    return slice(world, &total->data, 0, (int64_t)total->data.bytes);
}

static struct payload gather_by_table(struct world *world, const struct member *receiver)
{
    struct payload result = {0};
    unsigned char *to = world_payload(world, &result, receiver->receives.bytes);
    for (uint32_t i = 0; to && i < receiver->receives.count; i++) {
        struct block row = table_block(&receiver->receives, i);
        const struct member *sender = &receiver->instance->members[row.peer];
        struct block sent = member_block_for(sender, receiver->share.member, row.edge);
        copy_out(world, to, &sender->data, sent.offset, row.amount.bytes);
        to += row.amount.bytes;
    }
    return result;
}

static struct payload irregular_result(struct world *world, const struct member *member)
{
    if (member->share.pattern != PATTERN_ALLGATHER)
        return gather_by_table(world, member);
    struct group_progress *from = &member->instance->sides[member_peer_group(member)];
    if (from->layout != member->receives.rows) {
        payload_release(world->setup.heap, &from->combined);
        from->combined = gather_by_table(world, member);
        from->layout = member->receives.rows;
    }
    return slice(world, &from->combined, 0, member->receives.bytes);
}

/* The data of all the member's peers, side by side. */
static struct payload all_blocks(struct world *world, const struct member *member)
{
    struct instance *instance = member->instance;
    int group = member_peer_group(member);
    struct member_range span = instance_group(instance, group);
    if (member->share.pattern == PATTERN_SHARE) {
        group = 0;
        span = (struct member_range){0, instance->size};
    }
    struct payload *combined = &instance->sides[group].combined;
    if (combined->bytes == 0)
        *combined = concatenate(world, instance, span, 0, member->share.receive.bytes);
    return slice(world, combined, 0, (int64_t)combined->bytes);
}

static struct payload reduction_result(struct world *world, const struct member *member)
{
    const struct share *share = &member->share;
    int group = member_peer_group(member);
    struct member_range peers = instance_group(member->instance, group);
    if (share->op != OP_OF_USER) {
        struct payload *combined = &member->instance->sides[group].combined;
        if (combined->bytes == 0)
            *combined = fold(world, member->instance, peers);
        return slice(world, combined, share->skip, share->receive.bytes);
    }
    if (share->pattern == PATTERN_REDUCE_SCATTER)
        return concatenate(world, member->instance, peers, share->skip, share->receive.bytes);
    if (share->flags & SHARE_FIRST_FOLDS && share->member != 0)
        return (struct payload){0};
    return all_blocks(world, member);
}

void result_extend_scan(struct world *world, struct member *member)
{
    const struct share *share = &member->share;
    if (share->op != OP_OF_USER) {
        if (share->member > 0)
            fold_into(world, member, member - 1);
        return;
    }
    struct payload *operands = &member->instance->sides[0].combined;
    int64_t bytes = share->send.bytes;
    if (share->member == 0)
        world_payload(world, operands, member->instance->size * bytes);
    if (holds(operands, share->member * bytes, bytes)) {
        unsigned char *to = payload_data(world->setup.heap, operands);
        copy_out(world, to + share->member * bytes, &member->data, 0, bytes);
    }
}

static struct payload scan_result(const struct world *world, const struct member *member)
{
    const struct share *share = &member->share;
    const struct instance *instance = member->instance;
    int operands = share->member + (share->pattern == PATTERN_SCAN);
    if (share->op == OP_OF_USER || operands == 0)
        return slice(world, &instance->sides[0].combined, 0, operands * share->receive.bytes);
    return slice(world, &instance->members[operands - 1].data, 0, share->receive.bytes);
}

struct payload result_build(struct world *world, const struct member *member)
{
    const struct share *share = &member->share;
    const struct instance *instance = member->instance;
    const struct payload *roots = &instance->members[MAX(share->root, 0)].data;
    int64_t bytes = share->receive.bytes;
    if (share->flags & SHARE_RECEIVE_TABLE)
        return irregular_result(world, member);
    if (share->pattern == PATTERN_SPREAD)
        return slice(world, roots, 0, (int64_t)roots->bytes);
    if (bytes == 0)
        return (struct payload){0};
    switch (share->pattern) {
    case PATTERN_BCAST:
        return slice(world, roots, 0, bytes);
    case PATTERN_SCATTER:
        return slice(world, roots, member_rank(member) * bytes, bytes);
    case PATTERN_ALLTOALL:
        return concatenate(world, instance, instance_group(instance, member_peer_group(member)),
                           member_rank(member) * bytes, bytes);
    case PATTERN_SCAN:
    case PATTERN_EXSCAN:
        return scan_result(world, member);
    default:
        return pattern_reduces(share->pattern) ? reduction_result(world, member)
                                               : all_blocks(world, member);
    }
}

static int block_count(const struct member *member)
{
    if (member->share.flags & SHARE_RECEIVE_TABLE)
        return (int)member->receives.count;
    if (member->share.receive.bytes == 0)
        return 0;
    return member->share.pattern == PATTERN_SCATTER
               ? 1
               : instance_group(member->instance, member_peer_group(member)).count;
}

static struct block block_expected(const struct member *member, int index)
{
    if (member->share.flags & SHARE_RECEIVE_TABLE)
        return table_block(&member->receives, (size_t)index);
    int peer = member->share.pattern == PATTERN_SCATTER
                   ? MAX(member->share.root, 0)
                   : instance_group(member->instance, member_peer_group(member)).first + index;
    return (struct block){.peer = peer, .amount = member->share.receive};
}

void result_build_uneven(struct world *world, const struct member *member,
                         struct completion *result)
{
    int count = block_count(member);
    int64_t bytes = count * (int64_t)sizeof bytes;
    for (int i = 0; i < count; i++)
        bytes += block_expected(member, i).amount.bytes;
    unsigned char *to = world_payload(world, &result->payload, bytes);
    result->flags |= COMPLETION_UNEVEN;
    for (int i = 0; to && i < count; i++) {
        struct block expected = block_expected(member, i);
        const struct member *sender = &member->instance->members[expected.peer];
        struct block sent = member_block_for(sender, member->share.member, expected.edge);
        if (member->share.pattern == PATTERN_SCATTER && !(sender->share.flags & SHARE_SEND_TABLE))
            sent.offset = member_rank(member) * sent.amount.bytes;
        if (sent.amount.bytes > expected.amount.bytes)
            result->error = MPI_ERR_TRUNCATE;
        int64_t length = smaller(sent.amount.bytes, expected.amount.bytes);
        to = mempcpy(to, &length, sizeof length);
        copy_out(world, to, &sender->data, sent.offset, length);
        to += length;
    }
}
