#include "core/world/collective/collective.h"

#include "core/world/collective/agreement.h"
#include "core/world/collective/paths.h"
#include "core/world/collective/progress.h"

/* More than any heap holds, and small enough to multiply by a number of members. */
#define MOST_BYTES (INT64_C(1) << 42)

/* How many collectives that a member still lags behind are searched for a parting. */
enum { MOST_OPEN_FOLLOWED = 256 };

struct collectives {
    struct cost cost;
    uint32_t *calls;  /* by member: how many collectives it has entered, persistent rounds aside */
    GHashTable *open; /* struct instance, by key */
    struct instance *recent; /* the open instance that was used last, or NULL */
    uint64_t closed;         /* how many all have entered, persistent rounds aside */
    struct paths *paths;     /* through those; NULL until they first differ */
};

/* g_int64_hash would look only at the round. */
static guint hash_key(const void *key)
{
    uint64_t value = *(const uint64_t *)key;
    return (guint)(value >> 32) * 65599 + (guint)value;
}

static struct collectives *collectives_of(struct world *world, struct communicator *communicator)
{
    if (!communicator->collectives) {
        struct collectives *collectives = g_new0(struct collectives, 1);
        collectives->cost = cost_measure(world, communicator);
        collectives->calls = g_new0(uint32_t, communicator->size);
        collectives->open = g_hash_table_new(hash_key, g_int64_equal);
        communicator->collectives = collectives;
    }
    return communicator->collectives;
}

static struct instance *instance_for(struct world *world, struct communicator *communicator,
                                     const struct share *share)
{
    struct collectives *collectives = collectives_of(world, communicator);
    uint64_t key = share->series ? (uint64_t)share->series << 32 | share->round
                                 : collectives->calls[share->member]++;
    struct instance *instance = collectives->recent;
    if (!instance || instance->key != key)
        instance = g_hash_table_lookup(collectives->open, &key);
    if (!instance) {
        instance = g_malloc0(sizeof *instance + communicator->size * sizeof *instance->members);
        instance->key = key;
        instance->serial = world->serial;
        instance->communicator = communicator;
        instance->size = communicator->size;
        instance->references = 1;
        g_hash_table_insert(collectives->open, &instance->key, instance);
    }
    collectives->recent = instance;
    return instance;
}

static void table_clear(struct block_table *table)
{
    g_clear_pointer(&table->rows, g_rc_box_release);
}

static void instance_release(struct instance *instance)
{
    if (--instance->references > 0)
        return;
    for (int i = 0; i < instance->size; i++) {
        table_clear(&instance->members[i].sends);
        table_clear(&instance->members[i].receives);
    }
    g_free(instance);
}

static void instance_drop_data(struct world *world, struct instance *instance)
{
    for (int i = 0; i < instance->size; i++)
        payload_release(world->setup.heap, &instance->members[i].data);
    payload_release(world->setup.heap, &instance->sides[0].combined);
    payload_release(world->setup.heap, &instance->sides[1].combined);
}

static void instance_close(struct world *world, struct instance *instance)
{
    struct collectives *collectives = instance->communicator->collectives;
    if (instance->earliest->share.series == 0) {
        collectives->closed++;
        if (!collectives->paths && paths_differ(instance))
            collectives->paths = g_new0(struct paths, 1);
        if (collectives->paths)
            paths_follow(collectives->paths, instance);
    }
    g_hash_table_remove(collectives->open, &instance->key);
    collectives->recent = NULL;
    instance_drop_data(world, instance);
    instance_release(instance);
}

static bool awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct member *member = operation->detail;
    const struct instance *instance = member->instance;
    for (int other = 0; other < instance->size; other++)
        if (!instance->members[other].instance && progress_awaits(member, other))
            g_array_append_val(ids, instance->communicator->processes[other]);
    return false;
}

static void destroy(struct world *world, struct operation *operation)
{
    struct member *member = operation->detail;
    member->operation = NULL;
    instance_release(member->instance);
}

static const struct operation_class collective_class = {
    .kind = OPERATION_COLLECTIVE, .awaited = awaited, .destroy = destroy};

static bool is_size(int64_t bytes)
{
    return bytes >= 0 && bytes <= MOST_BYTES;
}

/* The part of an entry's payload that has not been read. */
struct unread {
    const unsigned char *at;
    uint64_t bytes;
};

/* Copies a table out of shared memory, unless `like` is the same. False if it makes no sense. */
static bool table_read(struct block_table *table, struct unread *unread, uint32_t count, int size,
                       const struct block_table *like)
{
    if (count == 0)
        return true;
    struct signature shared;
    const unsigned char *rows = unread->at;
    if (collective_table_bytes(count, true) > unread->bytes)
        return false;
    memcpy(&shared, rows + count * sizeof *table->rows, sizeof shared);
    bool shares_signature = shared.first != 0;
    uint64_t bytes = collective_table_bytes(count, shares_signature);
    if (bytes > unread->bytes)
        return false;
    *unread = (struct unread){rows + bytes, unread->bytes - bytes};
    if (like && like->count == count && like->shares_signature == shares_signature &&
        memcmp(like->rows, rows, bytes) == 0) {
        *table = *like;
        g_rc_box_acquire(table->rows);
        return true;
    }
    *table = (struct block_table){(g_rc_box_dup)(bytes, rows), count, shares_signature};
    for (const struct table_row *row = table->rows; row < table->rows + count; row++) {
        if (row->peer < 0 || row->peer >= size || row->end < table->bytes || !is_size(row->end))
            return false;
        table->bytes = row->end;
    }
    return true;
}

/* Splits the entry's payload into the member's tables and data. */
static bool take_payload(struct world *world, const struct instance *instance,
                         struct member *member, struct entry *entry)
{
    const struct share *share = &entry->collective;
    if (share->send_rows == 0 && share->receive_rows == 0) {
        if (share->pattern == PATTERN_ALLTOALL)
            payload_prefetch(world->setup.heap, &entry->payload);
        member->data = entry->payload;
        entry->payload = (struct payload){0};
        return true;
    }
    struct unread unread = {payload_data(world->setup.heap, &entry->payload), entry->payload.bytes};
    const struct block_table *like = instance->previous ? &instance->previous->receives : NULL;
    if (!table_read(&member->sends, &unread, share->send_rows, instance->size, NULL) ||
        !table_read(&member->receives, &unread, share->receive_rows, instance->size, like))
        return false;
    member->data = payload_slice(world->setup.heap, &entry->payload,
                                 entry->payload.bytes - unread.bytes, unread.bytes);
    return true;
}

static bool share_is_sound(const struct share *share, const struct communicator *communicator)
{
    return share->pattern < PATTERNS && share->root >= ROOT_UNKNOWN &&
           share->root < communicator->size &&
           (share->pattern != PATTERN_SPREAD || share->root != ROOT_UNKNOWN) &&
           is_size(share->send.bytes) && is_size(share->receive.bytes) && is_size(share->skip);
}

static bool may_synchronise(const struct member *member)
{
    return member->need != NEED_ALL && member->instance->size > 1;
}

static void join(struct instance *instance, struct member *member, struct operation *operation,
                 const struct share *share)
{
    operation_set_member(operation, instance->communicator, share->member);
    operation->detail = member;
    instance->references++;
    member->instance = instance;
    member->operation = operation;
    member->site = operation->site;
    member->call = operation->call;
    member->share = *share;
    member->entered_at = operation->started_at;
    member->need = progress_need(member);

    struct group_progress *side = &instance->sides[member_group(member)];
    if (!side->earliest)
        side->earliest = member;
    if (!instance->earliest)
        instance->earliest = member;
    instance->previous = member;
}

bool collective_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct share *share = &entry->collective;
    struct communicator *communicator =
        communicator_find(world, share->context, share->member, thread->process);
    if (!communicator || !share_is_sound(share, communicator))
        return false;
    struct instance *instance = instance_for(world, communicator, share);
    struct member *member = &instance->members[share->member];
    if (member->instance || !take_payload(world, instance, member, entry))
        return false;
    struct operation *operation = operation_new(world, thread, entry, &collective_class);
    if (!operation)
        return false;

    join(instance, member, operation, share);
    operation_announce(world, operation);
    if (!agreement_admit(world, member))
        return true;
    member->synchronises =
        may_synchronise(member) &&
        world_decide(world, CHOICE_SYNC, operation, world->setup.settings.collectives_synchronise);
    progress_enter(world, &communicator->collectives->cost, member);
    if (instance->entered == communicator->size)
        instance_close(world, instance);
    return true;
}

static int64_t largest_block(const struct block_table *table)
{
    int64_t bytes = 0;
    for (uint32_t i = 0; i < table->count; i++)
        bytes = larger(bytes, table_block(table, i).amount.bytes);
    return bytes;
}

struct collective_view collective_view(const struct operation *operation)
{
    const struct member *member = operation->detail;
    const struct instance *instance = member->instance;
    const struct share *share = &member->share;
    bool listed = member->need == NEED_LISTED;
    return (struct collective_view){
        .serial = instance->serial,
        .pattern = share->pattern,
        .root = share->root,
        .size = instance->size,
        .first_size = instance->communicator->first_size,
        .member = share->member,
        .bytes = larger(larger(share->send.bytes, largest_block(&member->sends)),
                        larger(share->receive.bytes, largest_block(&member->receives))),
        .need = member->need,
        .sources = listed ? member->receives.rows : NULL,
        .source_count = listed ? (int)member->receives.count : 0,
        .may_synchronise = may_synchronise(member),
        .synchronises = member->synchronises,
    };
}

const struct instance *instance_oldest_open(const struct communicator *communicator)
{
    const struct collectives *collectives = communicator->collectives;
    if (!collectives)
        return NULL;
    const struct instance *oldest = NULL;
    GHashTableIter open;
    g_hash_table_iter_init(&open, collectives->open);
    for (void *value; g_hash_table_iter_next(&open, NULL, &value);) {
        const struct instance *instance = value;
        if (instance->earliest && (!oldest || instance->serial < oldest->serial))
            oldest = instance;
    }
    return oldest;
}

bool collectives_are_open(const struct communicator *communicator)
{
    return communicator->collectives && g_hash_table_size(communicator->collectives->open) > 0;
}

bool instance_explain(const struct world *world, const struct instance *instance, bool needs_shift,
                      GArray *locations)
{
    const struct collectives *collectives = instance->communicator->collectives;
    if (instance->earliest->share.series != 0 ||
        instance->key - collectives->closed > MOST_OPEN_FOLLOWED)
        return false;
    struct paths paths = collectives->paths ? *collectives->paths : (struct paths){0};
    for (uint64_t key = collectives->closed; key < instance->key; key++) {
        const struct instance *earlier = g_hash_table_lookup(collectives->open, &key);
        if (earlier && earlier->earliest)
            paths_follow(&paths, earlier);
    }
    return paths_explain(instance->communicator, paths, instance, needs_shift, locations);
}

bool instances_explain_closed(const struct communicator *communicator, GArray *locations)
{
    const struct collectives *collectives = communicator->collectives;
    return collectives && collectives->paths &&
           paths_explain(communicator, *collectives->paths,
                         g_hash_table_lookup(collectives->open, &collectives->closed), false,
                         locations);
}

void collectives_destroy(struct world *world, struct communicator *communicator)
{
    struct collectives *collectives = g_steal_pointer(&communicator->collectives);
    if (!collectives)
        return;
    GHashTableIter open;
    g_hash_table_iter_init(&open, collectives->open);
    for (void *instance; g_hash_table_iter_next(&open, NULL, &instance);) {
        instance_drop_data(world, instance);
        instance_release(instance);
    }
    g_hash_table_destroy(collectives->open);
    g_free(collectives->calls);
    g_free(collectives->paths);
    g_free(collectives);
}
