/* record.h: one collective, as the parts of this folder share it.
 * A record is open until its last member enters, which completes all that still wait. It is freed
 * when it is closed and its last operation is gone. */
#ifndef MPISIM_WORLD_COLLECTIVE_RECORD_H
#define MPISIM_WORLD_COLLECTIVE_RECORD_H

#include "core/world/collective.h"

struct table {
    struct block *rows; /* a GRcBox: members with equal tables share one */
    uint32_t count;
    int64_t bytes;
};

struct member {
    struct record *record;       /* NULL until it enters */
    struct operation *operation; /* while it waits */
    const struct site *site;
    struct share share;
    struct table sends, receives;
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
struct span {
    int first, count;
};

struct side {
    int entered;
    vtime latest;                   /* the last entry of a member other than the root */
    const struct member *earliest;  /* the first to enter */
    const struct member *bystander; /* the first to pass MPI_PROC_NULL as the root */
    struct party model;             /* what each block that leaves this group must be like */
    struct payload combined;        /* its data, folded or laid end to end */
    const struct block *layout;     /* the receive table that `combined` was laid out by */
};

struct record {
    uint64_t key; /* series and round */
    uint64_t serial;
    struct communicator *communicator;
    int size;
    int references;
    int entered;
    int prefix; /* every member below this one has entered */
    int error;  /* once the members' arguments clash, those that leave get this and no data */
    bool has_send_tables;
    vtime latest;
    int64_t volume; /* the most that any member moves */
    const struct member *earliest, *previous;
    const struct member *names_root; /* the first to say who the root is */
    const struct member *names_op;
    struct side sides[2]; /* by group */
    struct member members[];
};

static inline bool record_is_inter(const struct record *record)
{
    return record->communicator->first_size < record->size;
}

static inline int record_root(const struct record *record)
{
    return record->names_root ? record->names_root->share.root : ROOT_UNKNOWN;
}

static inline struct span record_group(const struct record *record, int group)
{
    const struct communicator *communicator = record->communicator;
    if (group == 0)
        return (struct span){0, communicator->first_size};
    return (struct span){communicator->first_size, communicator->size - communicator->first_size};
}

static inline int member_group(const struct member *member)
{
    return member->share.member >= member->record->communicator->first_size;
}

/* The group that it exchanges data with. */
static inline int member_peer_group(const struct member *member)
{
    return record_is_inter(member->record) && !member_group(member);
}

static inline int member_rank(const struct member *member)
{
    return communicator_rank(member->record->communicator, member->share.member);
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
                                              const struct member *member, int label)
{
    int process = member->record->communicator->processes[member->share.member];
    return process_location(world_process(world, process), member->site, label);
}

/* The row for that peer and edge, or an empty one. */
static inline struct block table_find(const struct table *table, int peer, int edge)
{
    struct block key = {.peer = peer, .edge = edge};
    const struct block *row =
        table->count ? bsearch(&key, table->rows, table->count, sizeof key, block_compare) : NULL;
    return row ? *row : key;
}

/* What `sender` has for the receiver of an irregular collective. */
static inline struct block member_block_for(const struct member *sender, int receiver, int edge)
{
    if (sender->share.flags & SHARE_SEND_TABLE)
        return table_find(&sender->sends, receiver, edge);
    return (struct block){.peer = receiver, .amount = sender->share.send};
}

#endif
