#include "core/runtime/reuse/rank_trace.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SEGMENT_OVERHEAD_BYTES = 160, WRITING_US = 1000000 };

/* A long payload may still be being written when it is handed on. */
static bool await_payload(const struct payload *payload, const struct heap *heap,
                          uint64_t most_bytes)
{
    if (payload->bytes > most_bytes || !payload_is_sound(heap, payload))
        return false;
    for (int64_t deadline_us = 0; payload->bytes > PAYLOAD_INLINE_BYTES &&
                                  *payload_progress(heap, payload) < payload->skip + payload->bytes;
         g_thread_yield()) {
        if (deadline_us == 0)
            deadline_us = g_get_monotonic_time() + WRITING_US;
        if (g_get_monotonic_time() > deadline_us)
            return false;
    }
    return true;
}

static const struct completion *completions_of(const struct reply *reply, const struct heap *heap)
{
    return reply->count > REPLY_COMPLETIONS ? payload_data(heap, &reply->payload)
                                            : reply->completions;
}

int reply_references(const struct reply *reply, const struct heap *heap)
{
    int references = reply->payload.bytes > PAYLOAD_INLINE_BYTES;
    for (uint32_t i = 0; i < reply->count; i++)
        references += completions_of(reply, heap)[i].payload.bytes > PAYLOAD_INLINE_BYTES;
    return references;
}

void reply_release(const struct reply *reply, struct heap *heap)
{
    struct payload payload;
    for (uint32_t i = 0; i < reply->count; i++) {
        payload = completions_of(reply, heap)[i].payload;
        payload_release(heap, &payload);
    }
    payload = reply->payload;
    payload_release(heap, &payload);
}

bool process_reaches_out(const struct process *process)
{
    return process->exposures > 0 || process->keeps_state || process->threads->len > 1 ||
           process->scheduling;
}

static void reply_hash_mix(struct reply_hash *reply_hash, const void *data, size_t bytes)
{
    XXH128_hash_t mixed = XXH3_128bits_withSeed(data, bytes, reply_hash->hash[0]);
    *reply_hash = (struct reply_hash){{mixed.low64 ^ reply_hash->hash[1], mixed.high64}};
}

static bool reply_hash_mix_payload(struct reply_hash *reply_hash, const struct payload *payload,
                                   const struct heap *heap, uint64_t most_bytes)
{
    if (!await_payload(payload, heap, most_bytes))
        return false;
    reply_hash_mix(reply_hash, payload_data(heap, payload), payload->bytes);
    return true;
}

bool reply_hash_take(struct reply_hash *reply_hash, const struct reply *reply,
                     const struct heap *heap, uint64_t most_bytes)
{
    const uint32_t head[] = {reply->count, reply->advice.still, reply->advice.comparison,
                             reply->advice.refusals};
    reply_hash_mix(reply_hash, head, sizeof head);
    const struct completion *completions = completions_of(reply, heap);
    if (reply->count <= REPLY_COMPLETIONS &&
        !reply_hash_mix_payload(reply_hash, &reply->payload, heap, most_bytes))
        return false;

    for (uint32_t i = 0; i < reply->count; i++) {
        /* Padding that differs costs a run, and never soundness. */
        reply_hash_mix(reply_hash, &completions[i], offsetof(struct completion, payload));
        if (!reply_hash_mix_payload(reply_hash, &completions[i].payload, heap, most_bytes))
            return false;
    }
    return true;
}

void reply_hash_take_time(struct reply_hash *reply_hash, vtime time)
{
    reply_hash_mix(reply_hash, &time, sizeof time);
}

struct segment *segment_new(struct reply_hash reply_hash)
{
    struct segment segment = {reply_hash, g_byte_array_new()};
    return g_memdup2(&segment, sizeof segment);
}

void segment_free(struct segment *segment)
{
    g_byte_array_unref(segment->entries);
    g_clear_pointer(&segment->printed[0], g_byte_array_unref);
    g_clear_pointer(&segment->printed[1], g_byte_array_unref);
    g_free(segment);
}

bool segment_add(struct segment *segment, const struct entry *entry, vtime since,
                 const struct heap *heap, uint64_t most_bytes)
{
    if (!await_payload(&entry->payload, heap, most_bytes))
        return false;
    struct entry kept = *entry;
    kept.time -= since;
    g_byte_array_append(segment->entries, (const guint8 *)&kept, sizeof kept);
    if (entry->payload.bytes > PAYLOAD_INLINE_BYTES)
        g_byte_array_append(segment->entries, payload_data(heap, &entry->payload),
                            (guint)entry->payload.bytes);
    return true;
}

bool segment_read(const struct segment *segment, guint *position, vtime since, struct heap *heap,
                  struct entry *entry)
{
    if (*position == segment->entries->len)
        return false;
    memcpy(entry, segment->entries->data + *position, sizeof *entry);
    entry->time += since;
    *position += sizeof *entry;
    uint64_t bytes = entry->payload.bytes;
    if (bytes <= PAYLOAD_INLINE_BYTES)
        return true;
    *position += (guint)bytes;
    return payload_from(heap, &entry->payload, segment->entries->data + *position - bytes, bytes);
}

size_t segment_bytes(const struct segment *segment)
{
    size_t bytes = SEGMENT_OVERHEAD_BYTES + segment->entries->len;
    for (int i = 0; i < 2; i++)
        bytes += segment->printed[i] ? segment->printed[i]->len : 0;
    return bytes;
}

gboolean reply_hash_equals(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(struct reply_hash)) == 0;
}

const struct segment *rank_trace_find(const struct rank_trace *rank_trace,
                                      struct reply_hash reply_hash)
{
    return rank_trace->segments ? g_hash_table_lookup(rank_trace->segments, &reply_hash) : NULL;
}

bool rank_trace_learn(struct rank_trace *rank_trace, struct segment *segment)
{
    const struct segment *known = rank_trace_find(rank_trace, segment->reply_hash);
    if (known && known->entries->len + known->exits >= segment->entries->len + segment->exits) {
        segment_free(segment);
        return false;
    }
    if (!rank_trace->segments)
        rank_trace->segments = g_hash_table_new_full(g_int64_hash, reply_hash_equals,
                                                     (GDestroyNotify)segment_free, NULL);
    rank_trace->bytes += segment_bytes(segment) - (known ? segment_bytes(known) : 0);
    g_hash_table_add(rank_trace->segments, segment);
    return true;
}

void rank_trace_forget(struct rank_trace *rank_trace)
{
    g_clear_pointer(&rank_trace->segments, g_hash_table_unref);
    rank_trace->bytes = 0;
}
