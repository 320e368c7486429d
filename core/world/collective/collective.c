#include "core/world/collective.h"

#include "core/world/collective/agreement.h"
#include "core/world/collective/progress.h"

/* More than any heap holds, and small enough to multiply by a number of members. */
#define MOST_BYTES (INT64_C(1) << 42)

struct collectives {
    struct cost cost;
    uint32_t *calls;  /* by member: how many collectives it has entered, persistent rounds aside */
    GHashTable *open; /* struct record, by key */
    struct record *recent; /* the open record that was used last, or NULL */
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

static struct record *record_for(struct world *world, struct communicator *communicator,
                                 const struct share *share)
{
    struct collectives *collectives = collectives_of(world, communicator);
    uint64_t key = share->series ? (uint64_t)share->series << 32 | share->round
                                 : collectives->calls[share->member]++;
    struct record *record = collectives->recent;
    if (!record || record->key != key)
        record = g_hash_table_lookup(collectives->open, &key);
    if (!record) {
        record = g_malloc0(sizeof *record + communicator->size * sizeof *record->members);
        record->key = key;
        record->serial = world->serial;
        record->communicator = communicator;
        record->size = communicator->size;
        record->references = 1;
        g_hash_table_insert(collectives->open, &record->key, record);
    }
    collectives->recent = record;
    return record;
}

static void table_clear(struct table *table)
{
    g_clear_pointer(&table->rows, g_rc_box_release);
}

static void record_release(struct record *record)
{
    if (--record->references > 0)
        return;
    for (int i = 0; i < record->size; i++) {
        table_clear(&record->members[i].sends);
        table_clear(&record->members[i].receives);
    }
    g_free(record);
}

static void record_drop_data(struct world *world, struct record *record)
{
    for (int i = 0; i < record->size; i++)
        payload_release(world->setup.heap, &record->members[i].data);
    payload_release(world->setup.heap, &record->sides[0].combined);
    payload_release(world->setup.heap, &record->sides[1].combined);
}

static void record_close(struct world *world, struct record *record)
{
    struct collectives *collectives = record->communicator->collectives;
    g_hash_table_remove(collectives->open, &record->key);
    collectives->recent = NULL;
    record_drop_data(world, record);
    record_release(record);
}

static bool awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct member *member = operation->detail;
    const struct record *record = member->record;
    for (int other = 0; other < record->size; other++)
        if (!record->members[other].record && progress_awaits(member, other))
            g_array_append_val(ids, record->communicator->processes[other]);
    return false;
}

static void destroy(struct world *world, struct operation *operation)
{
    struct member *member = operation->detail;
    member->operation = NULL;
    record_release(member->record);
}

static const struct operation_class collective_class = {
    .kind = OPERATION_COLLECTIVE, .awaited = awaited, .destroy = destroy};

static bool is_size(int64_t bytes)
{
    return bytes >= 0 && bytes <= MOST_BYTES;
}

/* Copies a table out of shared memory, unless `like` is the same. False if it makes no sense. */
static bool table_read(struct table *table, const void *rows, uint32_t count, int size,
                       const struct table *like)
{
    size_t bytes = count * sizeof *table->rows;
    if (count == 0)
        return true;
    if (like && like->count == count && memcmp(like->rows, rows, bytes) == 0) {
        *table = *like;
        g_rc_box_acquire(table->rows);
        return true;
    }
    *table = (struct table){.rows = (g_rc_box_dup)(bytes, rows), .count = count};
    for (const struct block *row = table->rows; row < table->rows + count; row++) {
        if (row->peer < 0 || row->peer >= size || !is_size(row->offset) ||
            !is_size(row->amount.bytes) || !is_size(table->bytes + row->amount.bytes))
            return false;
        table->bytes += row->amount.bytes;
    }
    return true;
}

/* Splits the entry's payload into the member's tables and data. */
static bool take_payload(struct world *world, const struct record *record, struct member *member,
                         struct entry *entry)
{
    const struct share *share = &entry->collective;
    uint64_t table_bytes =
        ((uint64_t)share->send_rows + share->receive_rows) * sizeof(struct block);
    if (table_bytes == 0) {
        if (share->pattern == PATTERN_ALLTOALL)
            payload_prefetch(world->setup.heap, &entry->payload);
        member->data = entry->payload;
        entry->payload = (struct payload){0};
        return true;
    }
    if (table_bytes > entry->payload.bytes)
        return false;
    const unsigned char *rows = payload_data(world->setup.heap, &entry->payload);
    int size = record->size;
    const struct table *like = record->previous ? &record->previous->receives : NULL;
    member->data = payload_slice(world->setup.heap, &entry->payload, table_bytes,
                                 entry->payload.bytes - table_bytes);
    return table_read(&member->sends, rows, share->send_rows, size, NULL) &&
           table_read(&member->receives, rows + share->send_rows * sizeof(struct block),
                      share->receive_rows, size, like);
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
    return member->need != NEED_ALL && member->record->size > 1;
}

static void join(struct record *record, struct member *member, struct operation *operation,
                 const struct share *share)
{
    operation_set_member(operation, record->communicator, share->member);
    operation->detail = member;
    record->references++;
    member->record = record;
    member->operation = operation;
    member->site = operation->site;
    member->share = *share;
    member->entered_at = operation->started_at;
    member->need = progress_need(member);

    struct side *side = &record->sides[member_group(member)];
    if (!side->earliest)
        side->earliest = member;
    if (!record->earliest)
        record->earliest = member;
    record->previous = member;
}

bool collective_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct share *share = &entry->collective;
    struct communicator *communicator =
        communicator_find(world, share->context, share->member, thread->process);
    if (!communicator || !share_is_sound(share, communicator))
        return false;
    struct record *record = record_for(world, communicator, share);
    struct member *member = &record->members[share->member];
    if (member->record || !take_payload(world, record, member, entry))
        return false;
    struct operation *operation = operation_new(world, thread, entry, &collective_class);
    if (!operation)
        return false;

    join(record, member, operation, share);
    operation_announce(world, operation);
    if (!agreement_admit(world, member))
        return true;
    member->synchronises =
        may_synchronise(member) &&
        world_decide(world, CHOICE_SYNC, operation, world->setup.settings.collectives_synchronise);
    progress_enter(world, &communicator->collectives->cost, member);
    if (record->entered == communicator->size)
        record_close(world, record);
    return true;
}

static int64_t largest_block(const struct table *table)
{
    int64_t bytes = 0;
    for (uint32_t i = 0; i < table->count; i++)
        bytes = larger(bytes, table->rows[i].amount.bytes);
    return bytes;
}

struct collective_view collective_view(const struct operation *operation)
{
    const struct member *member = operation->detail;
    const struct record *record = member->record;
    const struct share *share = &member->share;
    bool listed = member->need == NEED_LISTED;
    return (struct collective_view){
        .serial = record->serial,
        .pattern = share->pattern,
        .root = share->root,
        .size = record->size,
        .first_size = record->communicator->first_size,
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

static const struct record *oldest_open(const struct collectives *collectives)
{
    const struct record *oldest = NULL;
    GHashTableIter open;
    g_hash_table_iter_init(&open, collectives->open);
    for (void *value; g_hash_table_iter_next(&open, NULL, &value);) {
        const struct record *record = value;
        if (record->earliest && (!oldest || record->serial < oldest->serial))
            oldest = record;
    }
    return oldest;
}

bool collectives_are_open(const struct communicator *communicator)
{
    return communicator->collectives && g_hash_table_size(communicator->collectives->open) > 0;
}

void collectives_report_unfinished(struct world *world, const struct communicator *communicator)
{
    const struct record *record =
        communicator->collectives ? oldest_open(communicator->collectives) : NULL;
    if (!record)
        return;
    g_autofree struct location *locations = g_new(struct location, communicator->size);
    int present = 0;
    int absent = record->entered;
    for (int i = 0; i < communicator->size; i++) {
        const struct process *process = world_process(world, communicator->processes[i]);
        if (record->members[i].record)
            locations[present++] = member_location(world, &record->members[i], 0);
        else
            locations[absent++] = process_location(process, process->finalized, 1);
    }
    world_report(world, &(struct finding){.rule = RULE_COLLECTIVE_NOT_ENTERED,
                                          .arguments = ARGUMENTS(DECIMAL(record->entered),
                                                                 DECIMAL(communicator->size)),
                                          .locations = locations,
                                          .location_count = communicator->size});
}

void collectives_destroy(struct world *world, struct communicator *communicator)
{
    struct collectives *collectives = g_steal_pointer(&communicator->collectives);
    if (!collectives)
        return;
    GHashTableIter open;
    g_hash_table_iter_init(&open, collectives->open);
    for (void *record; g_hash_table_iter_next(&open, NULL, &record);) {
        record_drop_data(world, record);
        record_release(record);
    }
    g_hash_table_destroy(collectives->open);
    g_free(collectives->calls);
    g_free(collectives);
}
