#include "core/sim/reuse/part.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Longer payloads may still be being written when they are handed on. */
enum { PAYLOAD_LIMIT = 1 << 16, SCENE_OVERHEAD_BYTES = 160 };

static void cue_mix(struct cue *cue, const void *data, size_t bytes)
{
    XXH128_hash_t mixed = XXH3_128bits_withSeed(data, bytes, cue->hash[0]);
    *cue = (struct cue){{mixed.low64 ^ cue->hash[1], mixed.high64}};
}

static bool cue_mix_payload(struct cue *cue, const struct payload *payload, const struct heap *heap)
{
    if (payload->bytes > PAYLOAD_LIMIT)
        return false;
    cue_mix(cue, payload_data(heap, payload), payload->bytes);
    return true;
}

bool cue_take(struct cue *cue, const struct reply *reply, const struct heap *heap)
{
    const uint32_t head[] = {reply->count, reply->advice.still, reply->advice.comparison,
                             reply->advice.refusals};
    cue_mix(cue, head, sizeof head);
    const struct completion *completions = reply->completions;
    if (reply->count > REPLY_COMPLETIONS)
        completions = payload_data(heap, &reply->payload);
    else if (!cue_mix_payload(cue, &reply->payload, heap))
        return false;

    for (uint32_t i = 0; i < reply->count; i++) {
        /* Padding that differs costs a run, and never soundness. */
        cue_mix(cue, &completions[i], offsetof(struct completion, payload));
        if (!cue_mix_payload(cue, &completions[i].payload, heap))
            return false;
    }
    return true;
}

void cue_take_time(struct cue *cue, vtime time)
{
    cue_mix(cue, &time, sizeof time);
}

struct scene *scene_new(struct cue cue)
{
    struct scene scene = {cue, g_byte_array_new()};
    return g_memdup2(&scene, sizeof scene);
}

void scene_free(struct scene *scene)
{
    g_byte_array_unref(scene->entries);
    g_clear_pointer(&scene->printed[0], g_byte_array_unref);
    g_clear_pointer(&scene->printed[1], g_byte_array_unref);
    g_free(scene);
}

bool scene_add(struct scene *scene, const struct entry *entry, vtime since, const struct heap *heap)
{
    if (entry->payload.bytes > PAYLOAD_LIMIT || !payload_is_sound(heap, &entry->payload))
        return false;
    struct entry kept = *entry;
    kept.time -= since;
    g_byte_array_append(scene->entries, (const guint8 *)&kept, sizeof kept);
    if (entry->payload.bytes > PAYLOAD_INLINE_BYTES)
        g_byte_array_append(scene->entries, payload_data(heap, &entry->payload),
                            (guint)entry->payload.bytes);
    return true;
}

bool scene_read(const struct scene *scene, guint *position, vtime since, struct heap *heap,
                struct entry *entry)
{
    if (*position == scene->entries->len)
        return false;
    memcpy(entry, scene->entries->data + *position, sizeof *entry);
    entry->time += since;
    *position += sizeof *entry;
    uint64_t bytes = entry->payload.bytes;
    if (bytes <= PAYLOAD_INLINE_BYTES)
        return true;
    *position += (guint)bytes;
    return payload_from(heap, &entry->payload, scene->entries->data + *position - bytes, bytes);
}

static size_t scene_bytes(const struct scene *scene)
{
    size_t bytes = SCENE_OVERHEAD_BYTES + scene->entries->len;
    for (int i = 0; i < 2; i++)
        bytes += scene->printed[i] ? scene->printed[i]->len : 0;
    return bytes;
}

static gboolean is_same_cue(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(struct cue)) == 0;
}

const struct scene *part_find(const struct part *part, struct cue cue)
{
    return part->scenes ? g_hash_table_lookup(part->scenes, &cue) : NULL;
}

bool part_learn(struct part *part, struct scene *scene)
{
    const struct scene *known = part_find(part, scene->cue);
    if (known && known->entries->len + known->exits >= scene->entries->len + scene->exits) {
        scene_free(scene);
        return false;
    }
    if (!part->scenes)
        part->scenes =
            g_hash_table_new_full(g_int64_hash, is_same_cue, (GDestroyNotify)scene_free, NULL);
    part->bytes += scene_bytes(scene) - (known ? scene_bytes(known) : 0);
    g_hash_table_add(part->scenes, scene);
    return true;
}

void part_forget(struct part *part)
{
    g_clear_pointer(&part->scenes, g_hash_table_unref);
    part->bytes = 0;
}
