/* instance.h: one collective, as the parts of this folder share it.
 * An instance is open until its last member enters, which completes all that still wait. It is
 * freed when it is closed and its last operation is gone. */
#ifndef MPISIM_INSTANCE_H
#define MPISIM_INSTANCE_H

#include "core/world/collective/collective.h"
#include "core/world/engine/subjects.h"

struct block_table {
    struct table_row *rows; /* a GRcBox, with the signatures: members with equal tables share one */
    uint32_t count;
    bool shares_signature;
    int64_t bytes;
};

/* What a row says. */
struct block {
    int32_t peer, edge;
    int64_t offset;
    struct amount amount;
};

static inline struct block table_block(const struct block_table *table, size_t index)
{
    const struct table_row *row = &table->rows[index];
    const struct signature *signatures = (const void *)(table->rows + table->count);
    int64_t offset = index > 0 ? row[-1].end : 0;
    struct block block = {row->peer, row->edge, offset, {row->end - offset}};
    if (block.amount.bytes > 0)
        block.amount.signature = signatures[table->shares_signature ? 0 : 1 + index];
    return block;
}

struct member {
    struct instance *instance;   /* NULL until it enters */
    struct operation *operation; /* while it waits */
    const struct site *site;
    call_id call;
    struct share share;
    struct block_table sends, receives;
    struct payload data;
    vtime entered_at;
    vtime sources_at; /* when the last of those that it needs entered, for LOWER and LISTED */
    vtime leaves_at;  /* as far as is known while it waits for... */
    int transfers;    /* ...so many to arrive: see traffic.h */
    enum need need;
    bool synchronises;
    uint32_t sources_seen;   /* how many of its sources are known to have entered */
    struct member *watchers; /* those whose first missing source is this member */
    struct member *next_watcher;
};

/* One end of a transfer. */
struct party {
    const struct member *member;
    bool sends;
    struct amount amount;
};

/* Members `first` to `first + count - 1`. */
struct member_range {
    int first, count;
};

struct group_progress {
    int entered;
    vtime latest;                   /* the last entry of a member other than the root */
    const struct member *earliest;  /* the first to enter */
    const struct member *bystander; /* the first to pass MPI_PROC_NULL as the root */
    struct party model;             /* what each block that leaves this group must be like */
    struct payload combined;        /* its data, folded or laid end to end */
    const struct table_row *layout; /* the receive table that `combined` was laid out by */
};

struct instance {
    uint64_t key; /* series and round */
    uint64_t serial;
    struct communicator *communicator;
    int size;
    int references;
    int entered;
    int prefix; /* every member below this one has entered */
    int error;  /* once the members' arguments clash, those that leave get this and no data */
    int tolerable_error; /* of a clash after which they still get their data */
    bool is_uneven;      /* some block is not as long as its receiver expects */
    bool has_send_tables;
    vtime latest;
    int64_t volume; /* the most that any member moves */
    const struct member *earliest, *previous;
    const struct member *names_root; /* the first to say who the root is */
    const struct member *names_op;
    struct group_progress sides[2]; /* by group */
    struct member members[];
};

static inline bool instance_is_inter(const struct instance *instance)
{
    return instance->communicator->first_size < instance->size;
}

static inline int instance_root(const struct instance *instance)
{
    return instance->names_root ? instance->names_root->share.root : ROOT_UNKNOWN;
}

static inline struct member_range instance_group(const struct instance *instance, int group)
{
    const struct communicator *communicator = instance->communicator;
    if (group == 0)
        return (struct member_range){0, communicator->first_size};
    return (struct member_range){communicator->first_size,
                                 communicator->size - communicator->first_size};
}

static inline int member_group(const struct member *member)
{
    return member->share.member >= member->instance->communicator->first_size;
}

/* The group that it exchanges data with. */
static inline int member_peer_group(const struct member *member)
{
    return instance_is_inter(member->instance) && !member_group(member);
}

static inline int member_rank(const struct member *member)
{
    return communicator_rank(member->instance->communicator, member->share.member);
}

static inline bool member_is_root(const struct member *member)
{
    return member->share.root == member->share.member;
}

static inline bool member_gets_data(const struct member *member)
{
    return (member->share.flags & (SHARE_RECEIVES | SHARE_DECLARES)) == SHARE_RECEIVES;
}

static inline struct location member_location(const struct world *world,
                                              const struct member *member)
{
    int process = member->instance->communicator->processes[member->share.member];
    return location_on(
        in_call(process_location(world_process(world, process), member->site), member->call),
        member->instance->communicator);
}

/* As paths_explain, with the collectives that all members have entered. */
bool instances_explain_closed(const struct communicator *communicator, GArray *locations);

/* The oldest that only some members have entered, or NULL. */
const struct instance *instance_oldest_open(const struct communicator *communicator);

/* As paths_explain, with all the collectives before this open one. */
bool instance_explain(const struct world *world, const struct instance *instance, bool needs_shift,
                      GArray *locations);

/* The row for that peer and edge, or an empty one. */
static inline struct block table_find(const struct block_table *table, int peer, int edge)
{
    struct table_row key = {peer, edge};
    /* Most tables have a row for every member. */
    if ((uint32_t)peer < table->count && table_row_compare(&key, &table->rows[peer]) == 0)
        return table_block(table, (size_t)peer);
    const struct table_row *row =
        table->count ? bsearch(&key, table->rows, table->count, sizeof key, table_row_compare)
                     : NULL;
    return row ? table_block(table, (size_t)(row - table->rows)) : (struct block){peer, edge};
}

/* What `sender` has for the receiver of an irregular collective. */
static inline struct block member_block_for(const struct member *sender, int receiver, int edge)
{
    if (sender->share.flags & SHARE_SEND_TABLE)
        return table_find(&sender->sends, receiver, edge);
    return (struct block){.peer = receiver, .amount = sender->share.send};
}

#endif
