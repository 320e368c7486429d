/* side.h: what one member of a collective sends, or what it receives.
 * A regular side is one buffer with equal blocks. A listed side has a part for each peer. */
#ifndef MPISIM_RANK_COLLECTIVE_SIDE_H
#define MPISIM_RANK_COLLECTIVE_SIDE_H

#include "core/rank/buffers/guard.h"

struct peer_block {
    int32_t peer, edge;
    struct buffer buffer; /* it may lack a type if its count is 0 */
};

/* Memory that the side uses: parts that follow one another are one region. */
struct region {
    struct buffer buffer;
    struct guard *guard;
};

/* An array argument, which must stay as it is while the collective may use it. */
struct kept_array {
    const char *name;
    const void *base;
    size_t bytes;
    uint64_t hash;
    struct guard *pin;
    const char *role, *call;
    const char *released_by; /* or NULL */
    site_id released_at;
};

/* Starts zeroed but for `access`, and must not move. */
struct side {
    enum access access;
    const char *name;
    struct buffer whole; /* of a regular side; its type is NULL otherwise */
    struct amount block; /* of a regular side */
    bool listed;
    struct peer_block *parts; /* in the order of a table's rows */
    int part_count;
    struct signature shared_signature; /* of all parts that are not empty; or all zeros */
    struct region *regions; /* none if the side only borrows from the other, as for MPI_IN_PLACE */
    int region_count;
    struct region only_region;
    int64_t bytes;
    struct kept_array counts, displacements;
};

/* The arguments that describe a side, as the program gave them. */
struct side_names {
    const char *buffer, *count, *displacements, *type;
};

struct layout {
    const struct side_names *names;
    const void *address;
    MPI_Count count; /* of every block, if there are no `counts` */
    struct numbers counts, displacements;
    bool varies; /* `counts` and `displacements` are arguments */
    MPI_Datatype type;
    const MPI_Datatype *types;
    bool typed; /* `types` is an argument, and displacements are in bytes */
};

/* Block i of a listed side goes with member `first + i`, or with `ranks[i]` if that is given. */
struct peers {
    int count;
    int first;
    const int *ranks;
    bool cartesian;
    int left_out;     /* 1 + the index of a block that stays in place, or 0 */
    bool keeps_empty; /* the senders have no table, so an empty block needs a row to be checked */
};

/* These check the arguments, and return an MPI error class. */
int side_set_regular(struct side *side, const struct layout *layout, int blocks);
int side_set_listed(struct side *side, const struct layout *layout, const struct peers *peers);

/* For MPI_IN_PLACE: sends from memory that `from` receives into. */
void side_borrow_buffer(struct side *side, struct buffer buffer, int blocks);
void side_borrow_all(struct side *side, const struct side *from, int blocks);

/* Block `index` of a side whose blocks go with consecutive members from 0 on. */
struct buffer side_block(const struct side *side, int index);

void side_keep_counts(struct side *side, const char *name, struct numbers counts, int length);

/* For a collective that outlasts the current call. */
void side_pin_arrays(struct side *side);

/* Reports the loss of the count and displacement arrays, or a change, since the call at `given_at`.
 */
void side_check_arrays(struct side *side, site_id given_at);

/* guard_check, guard_take and guard_return for all the regions. */
int side_check(const struct side *side);
void side_take(struct side *side);
bool side_return(struct side *side);

/* As guard_inspect and guard_accept_contents. */
bool side_inspect(const struct side *side);
void side_accept_contents(const struct side *side);

/* As late_read_add, for data that has been packed at `offset`. */
void side_read_late(const struct side *side, int64_t offset);

/* Its table, as in core/wire/collective.h. Writing returns the end of that. */
uint64_t side_table_bytes(const struct side *side);
unsigned char *side_write_table(const struct side *side, unsigned char *to);

/* Between the side's memory and `side->bytes` of packed data. */
void side_pack(const struct side *side, unsigned char *stream);
void side_unpack(const struct side *side, const unsigned char *stream);

/* For a result that is COMPLETION_UNEVEN. The rest of each block stays as it is. */
void side_unpack_uneven(const struct side *side, const unsigned char *stream);

void side_clear(struct side *side);

#endif
