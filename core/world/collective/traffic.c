#include "core/world/collective/traffic.h"

/* The transfers that one member waits for. */
struct awaited_transfers {
    struct world *world;
    struct operation *operation;
    struct member *member;
    vtime leaves;
    int64_t rivals;
};

static void arrives(struct world *world, struct operation *operation, vtime at)
{
    struct member *member = operation->detail;
    member->leaves_at = larger(member->leaves_at, at);
    if (--member->transfers > 0)
        return;
    operation_complete(world, operation, member->leaves_at);
    operation_drop(world, operation);
}

static void carry(const struct awaited_transfers *traffic, int from, int to, int64_t bytes)
{
    struct world *world = traffic->world;
    struct network *network = world->setup.network;
    const int *processes = traffic->operation->communicator->processes;
    const struct process *sender = world_process(world, processes[from]);
    const struct process *receiver = world_process(world, processes[to]);
    /* The program has not asked for this tree, so a route that it lacks is no error. */
    if (from == to || bytes == 0 ||
        !network->route(network, sender->host, receiver->host, &(struct route){0}))
        return;
    traffic->member->transfers++;
    network->carry(network, world,
                   &(struct network_transfer){sender, receiver, bytes, traffic->leaves,
                                              traffic->operation, arrives,
                                              .rivals = traffic->rivals});
}

/* In a binomial tree; or the root itself, between the groups of an intercommunicator. */
static int parent_of(const struct instance *instance, int member, int root)
{
    int distance = (member - root + instance->size) % instance->size;
    return instance_is_inter(instance) ? root
                                       : ((distance & (distance - 1)) + root) % instance->size;
}

/* Each level doubles the distance to the partner, and what that has collected if `collects`. */
static void carry_by_doubling(const struct awaited_transfers *traffic, int64_t block, bool collects)
{
    const struct member *member = traffic->member;
    struct member_range peers = instance_group(member->instance, member_peer_group(member));
    int self = member->share.member, rank = member_rank(member) % peers.count;
    int end = member->need == NEED_LOWER ? rank : peers.count;
    carry(traffic, peers.first + rank, self, block); /* only from another group */
    for (int distance = 1; distance < peers.count; distance *= 2)
        if ((rank ^ distance) < end)
            carry(traffic, peers.first + (rank ^ distance), self,
                  collects ? block * distance : block);
}

static void carry_to_member(const struct awaited_transfers *traffic)
{
    const struct member *member = traffic->member;
    const struct instance *instance = member->instance;
    const struct share *share = &member->share;
    const struct block_table *table = &member->receives;
    struct member_range peers = instance_group(instance, member_peer_group(member));
    int self = share->member, root = share->root;
    int64_t operand = larger(share->send.bytes, share->receive.bytes);
    enum collective_pattern pattern = share->pattern;

    if (pattern == PATTERN_BCAST || pattern == PATTERN_SPREAD) {
        if (member->need == NEED_ROOT)
            carry(traffic, parent_of(instance, self, root), self,
                  instance->members[root].share.send.bytes);
    } else if (pattern == PATTERN_SCATTER) {
        if (member->need == NEED_ROOT)
            carry(traffic, root, self, share->receive.bytes);
    } else if (pattern == PATTERN_REDUCE) {
        for (int peer = peers.first; peer < peers.first + peers.count; peer++)
            carry(traffic, peer, parent_of(instance, peer, self), operand);
    } else if (pattern > PATTERN_REDUCE) {
        bool scatters = pattern == PATTERN_REDUCE_SCATTER;
        carry_by_doubling(traffic, scatters ? operand / peers.count : operand, scatters);
    } else if (table->count > 0 && pattern != PATTERN_ALLGATHER && pattern != PATTERN_SHARE) {
        for (uint32_t i = 0; i < table->count; i++)
            carry(traffic, table->rows[i].peer, self, table_block(table, i).amount.bytes);
    } else if (pattern == PATTERN_GATHER) {
        for (int peer = peers.first; peer < peers.first + peers.count; peer++)
            carry(traffic, peer, self, share->receive.bytes);
    } else if (pattern != PATTERN_NEIGHBOUR) {
        carry_by_doubling(traffic, table->count ? table->bytes / peers.count : share->receive.bytes,
                          true);
    }
}

void traffic_complete(struct world *world, struct operation *operation, vtime ready, vtime at)
{
    struct member *member = operation->detail;
    if (!world->setup.network->carry || world->setup.settings.former.collectives_bypass_links ||
        !member_gets_data(member) || member->instance->error) {
        operation_complete(world, operation, at);
        return;
    }
    /* `at` counts as one more arrival, so that none before it is taken for the last. */
    operation_hold(operation);
    member->transfers = 1;
    enum collective_pattern pattern = member->share.pattern;
    bool is_pairwise = pattern == PATTERN_ALLTOALL || pattern == PATTERN_NEIGHBOUR;
    int64_t rivals = member->instance->size * (is_pairwise ? larger(member->receives.count, 1) : 1);
    carry_to_member(
        &(struct awaited_transfers){world, operation, member, larger(ready, world->now), rivals});
    arrives(world, operation, at);
}
