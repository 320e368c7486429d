/* payload.c: the data of entries. */
#include "core/rank/transport/state.h"

void *link_payload(struct payload *payload, uint64_t bytes)
{
    void *room = payload_new(&link_state.heap, payload, bytes);
    if (!room)
        link_stop_for_memory();
    return room;
}

struct payload link_payload_from(const void *data, uint64_t bytes)
{
    struct payload payload;
    if (!payload_from(&link_state.heap, &payload, data, bytes))
        link_stop_for_memory();
    return payload;
}

struct payload link_payload_of_words(const char *const *words)
{
    size_t bytes = 0;
    for (const char *const *word = words; word && *word; word++)
        bytes += strlen(*word) + 1;
    struct payload payload;
    char *text = link_payload(&payload, bytes);
    for (const char *const *word = words; word && *word; word++)
        text = stpcpy(text, *word) + 1;
    return payload;
}
