#include "core/world/collective/agreement.h"

#include "core/common/reduce.h"

#include <mpi.h>

static int report_clash(const struct world *world, enum rule_id rule, const char *const *arguments,
                        const struct member *first, struct location second)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    g_array_append_vals(locations, (struct location[]){member_location(world, first), second}, 2);
    bool calls_differ = rule == RULE_ID_COLLECTIVE_MISMATCH || rule == RULE_ID_RMA_FENCE_UNMATCHED;
    instance_explain(world, first->instance, !calls_differ, locations);
    return world_report(
        world, &(struct finding){rule, arguments, (void *)locations->data, (int)locations->len});
}

/* Reports a clash between two members. */
#define pair_fault(world, rule, first, second, ...)                                                \
    report_clash(world, (rule).id,                                                                 \
                 RULE_ARGUMENTS(rule, .rank = DECIMAL(member_location(world, first).rank),         \
                                .other_rank = DECIMAL(member_location(world, second).rank),        \
                                __VA_ARGS__),                                                      \
                 first, labelled(member_location(world, second), LABEL(rule, other)))

static const char *call_of(const struct member *member)
{
    return member->site ? member->site->call : "";
}

/* Rounds of one persistent collective may be begun by MPI_Start here and MPI_Startall there. */
static bool same_call(const struct member *a, const struct member *b)
{
    return a->share.pattern == b->share.pattern &&
           (a->share.series != 0 || call_of(a) == call_of(b) ||
            a->share.flags & b->share.flags & SHARE_ANY_CALL);
}

static bool check_call(struct world *world, const struct member *member)
{
    const struct member *earliest = member->instance->earliest;
    if (same_call(earliest, member))
        return true;
    bool fences = g_str_equal(call_of(earliest), "MPI_Win_fence") ||
                  g_str_equal(call_of(member), "MPI_Win_fence");
    pair_fault(world, fences ? RULE_RMA_FENCE_UNMATCHED : RULE_COLLECTIVE_MISMATCH, earliest,
               member, .function = call_of(earliest), .other_function = call_of(member));
    return false;
}

/* The root argument as the member wrote it. */
static const char *describe_root(char text[DECIMAL_BYTES], const struct member *member)
{
    if (member->share.root == ROOT_UNKNOWN)
        return "MPI_PROC_NULL";
    if (member_is_root(member) && instance_is_inter(member->instance))
        return "MPI_ROOT";
    return decimal_write(text,
                         communicator_rank(member->instance->communicator, member->share.root));
}

/* An earlier member whose root argument rules out this one's, or NULL. */
static const struct member *root_opponent(const struct member *member)
{
    const struct instance *instance = member->instance;
    int first_size = instance->communicator->first_size;
    int root = member->share.root;
    int agreed = instance_root(instance);
    if (root == ROOT_UNKNOWN) {
        bool outside_roots_group = (agreed >= first_size) != member_group(member);
        if (agreed != ROOT_UNKNOWN && (outside_roots_group || agreed == member->share.member))
            return instance->names_root;
        return instance->sides[!member_group(member)].bystander;
    }
    if (agreed != ROOT_UNKNOWN)
        return agreed == root ? NULL : instance->names_root;
    const struct member *named = &instance->members[root];
    if (named->instance && !member_is_root(named))
        return named;
    return instance->sides[root < first_size].bystander;
}

static bool check_root(struct world *world, const struct member *member)
{
    if (!pattern_has_root(member->share.pattern))
        return true;
    struct instance *instance = member->instance;
    const struct member *opponent = root_opponent(member);
    if (opponent) {
        char theirs[DECIMAL_BYTES];
        char mine[DECIMAL_BYTES];
        pair_fault(world, RULE_COLLECTIVE_ROOT_MISMATCH, opponent, member,
                   .root = describe_root(theirs, opponent),
                   .other_root = describe_root(mine, member));
        return false;
    }
    const struct member **first = member->share.root == ROOT_UNKNOWN
                                      ? &instance->sides[member_group(member)].bystander
                                      : &instance->names_root;
    if (!*first)
        *first = member;
    return true;
}

static const char *describe_op(const struct member *member)
{
    return member->share.op == OP_OF_USER ? "MPI_Op_create(...)" : reduce_name(member->share.op);
}

static void check_op(struct world *world, const struct member *member)
{
    struct instance *instance = member->instance;
    if (member->share.op == 0 || instance->error)
        return;
    if (!instance->names_op)
        instance->names_op = member;
    if (instance->names_op->share.op != member->share.op)
        instance->tolerable_error =
            pair_fault(world, RULE_COLLECTIVE_OP_MISMATCH, instance->names_op, member,
                       .op = describe_op(instance->names_op), .other_op = describe_op(member));
}

static void check_digest(struct world *world, const struct member *member)
{
    struct instance *instance = member->instance;
    const struct member *earliest = instance->sides[member_group(member)].earliest;
    if (earliest->share.digest == member->share.digest || instance->error)
        return;
    g_autofree char *name =
        pattern_reduces(member->share.pattern)
            ? g_strdup("recvcounts")
            : g_strndup(payload_data(world->setup.heap, &member->data), member->data.bytes);
    int error =
        pair_fault(world, RULE_COLLECTIVE_ARGUMENT_MISMATCH, earliest, member, .argument = name);
    if (pattern_reduces(member->share.pattern) ||
        (earliest->share.digest ^ member->share.digest) >> DIGEST_DETAIL_BITS)
        instance->error = error;
}

/* A scan may be in place on any of its members. */
static void check_in_place(struct world *world, const struct member *member)
{
    const struct member *earliest = member->instance->earliest;
    enum collective_pattern pattern = member->share.pattern;
    if (!((earliest->share.flags ^ member->share.flags) & SHARE_IN_PLACE) ||
        member->instance->error || pattern_has_root(pattern) || pattern == PATTERN_SCAN ||
        pattern == PATTERN_EXSCAN)
        return;
    bool is_in_place = member->share.flags & SHARE_IN_PLACE;
    pair_fault(world, RULE_IN_PLACE_ON_SOME_RANKS, is_in_place ? member : earliest,
               is_in_place ? earliest : member, .function = call_of(member));
}

static bool fits_any_type(struct amount amount)
{
    return amount.signature.basic == (uintptr_t)MPI_PACKED ||
           amount.signature.basic == (uintptr_t)MPI_BYTE;
}

static bool amounts_agree(struct amount a, struct amount b)
{
    return a.bytes == b.bytes &&
           (a.bytes == 0 || signature_compare(a.signature, b.signature) == SIGNATURE_AGREES);
}

static struct collective_data_rules rule_broken_by(struct amount a, struct amount b)
{
    if (a.bytes != b.bytes) {
        bool types_differ = a.bytes && b.bytes && a.signature.first != b.signature.first &&
                            !fits_any_type(a) && !fits_any_type(b);
        return types_differ ? RULE_COLLECTIVE_TYPE_MISMATCH : RULE_COLLECTIVE_COUNT_MISMATCH;
    }
    return signature_compare(a.signature, b.signature) == SIGNATURE_BYTE_AND_TYPED
               ? RULE_COLLECTIVE_BYTE_AND_TYPED
               : RULE_COLLECTIVE_TYPE_MISMATCH;
}

static const char *buffer_name(struct party party)
{
    if (party.member->share.pattern == PATTERN_BCAST)
        return "buffer";
    return party.sends ? "sendbuf" : "recvbuf";
}

/* Libraries make these out of plain messages, which may be shorter than their receives. */
static bool may_be_uneven(struct party a, struct party b)
{
    enum collective_pattern pattern = a.member->share.pattern;
    struct party longer = a.amount.bytes > b.amount.bytes ? a : b;
    return (pattern == PATTERN_GATHER || pattern == PATTERN_SCATTER ||
            pattern == PATTERN_ALLGATHER) &&
           (!longer.sends || a.sends == b.sends);
}

/* Libraries do not look at types, so equal amounts of bytes arrive as they are. */
static void check_transfer(struct world *world, struct party a, struct party b)
{
    struct instance *instance = a.member->instance;
    if (amounts_agree(a.amount, b.amount) || instance->error)
        return;
    char text_a[SIGNATURE_TEXT_BYTES], text_b[SIGNATURE_TEXT_BYTES];
    int error =
        pair_fault(world, rule_broken_by(a.amount, b.amount), a.member, b.member,
                   .data = signature_describe(text_a, a.amount.signature, a.amount.bytes),
                   .other_data = signature_describe(text_b, b.amount.signature, b.amount.bytes),
                   .buffer = buffer_name(a), .other_buffer = buffer_name(b));
    if (a.amount.bytes == b.amount.bytes)
        return;
    instance->is_uneven = true;
    if (may_be_uneven(a, b))
        instance->tolerable_error = error;
    else
        instance->error = error;
}

/* All blocks of a regular collective that leave one group are alike, so one stands for all. */
static void check_against_model(struct world *world, struct group_progress *from,
                                struct party party)
{
    if (from->model.member)
        check_transfer(world, from->model, party);
    if (!from->model.member || (fits_any_type(from->model.amount) && !fits_any_type(party.amount)))
        from->model = party;
}

static void check_regular_amounts(struct world *world, const struct member *member)
{
    const struct share *share = &member->share;
    struct group_progress *sides = member->instance->sides;
    if (share->flags & (SHARE_SEND_TABLE | SHARE_RECEIVE_TABLE) || share->pattern == PATTERN_SPREAD)
        return;
    /* Both groups of a scattered reduction give operands of one size, and split them their way. */
    bool scattered = share->pattern == PATTERN_REDUCE_SCATTER;
    if (share->flags & SHARE_SENDS)
        check_against_model(world, &sides[scattered ? 0 : member_group(member)],
                            (struct party){member, true, share->send});
    if (share->flags & SHARE_RECEIVES && !scattered)
        check_against_model(world, &sides[member_peer_group(member)],
                            (struct party){member, false, share->receive});
}

bool agreement_admit(struct world *world, const struct member *member)
{
    if (!check_call(world, member) || !check_root(world, member)) {
        world_stop(world, WORLD_STOPPED, NULL);
        return false;
    }
    check_regular_amounts(world, member);
    check_op(world, member);
    check_digest(world, member);
    check_in_place(world, member);
    return true;
}

void agreement_check_sources(struct world *world, const struct member *receiver)
{
    for (uint32_t i = 0; i < receiver->receives.count; i++) {
        struct block row = table_block(&receiver->receives, i);
        const struct member *sender = &receiver->instance->members[row.peer];
        if (!sender->instance)
            continue;
        struct block sent = member_block_for(sender, receiver->share.member, row.edge);
        check_transfer(world, (struct party){sender, true, sent.amount},
                       (struct party){receiver, false, row.amount});
    }
}

void agreement_check_surplus(struct world *world, struct instance *instance)
{
    for (int index = 0; index < instance->size; index++) {
        const struct member *sender = &instance->members[index];
        for (uint32_t i = 0; i < sender->sends.count; i++) {
            struct block row = table_block(&sender->sends, i);
            const struct member *receiver = &instance->members[row.peer];
            struct block expected = table_find(&receiver->receives, index, row.edge);
            if (expected.amount.bytes == 0)
                check_transfer(world, (struct party){sender, true, row.amount},
                               (struct party){receiver, false, expected.amount});
        }
    }
}
