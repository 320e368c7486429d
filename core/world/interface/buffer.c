#include "core/world/interface/buffer.h"

#include "core/world/engine/operation.h"
#include "core/world/engine/subjects.h"
#include "core/world/engine/turn.h"

#include <string.h>

/* Keeps the inspector's sums from overflowing: a frame pointer's register may hold anything. */
static void limit_offsets(struct buffer_use *use)
{
    const int64_t limit = INT64_MAX / 4;
    for (int origin = 0; origin < ORIGINS; origin++)
        use->offsets[origin] = CLAMP(use->offsets[origin], -limit, limit);
}

bool buffer_commit_use(struct world *world, struct thread *thread, struct entry *entry)
{
    char names[BUFFER_NAMES_BYTES + 2] = {0};
    size_t field_bytes = entry->buffer.field_count * sizeof(struct buffer_field);
    size_t name_bytes = entry->payload.bytes - field_bytes;
    if (entry->buffer.field_count > BUFFER_FIELDS || name_bytes > BUFFER_NAMES_BYTES ||
        entry->buffer.storage > STORAGE_STATIC)
        return false;
    const char *payload = payload_data(world->setup.heap, &entry->payload);
    memcpy(names, payload + field_bytes, name_bytes);

    const struct site *owner = process_site(thread->process, entry->buffer.owner);
    int64_t room = 0;
    const char *variable = NULL;
    struct resolved_buffer resolved_buffer = {
        .process = thread->process,
        .site = process_site(thread->process, entry->site),
        .owner = owner && owner->frame_count > 0 ? owner->frames : NULL,
        .argument = names,
        .datatype = names + strlen(names) + 1,
        .room = &room,
        .variable = &variable,
        .use = entry->buffer,
    };
    memcpy(resolved_buffer.fields, payload, field_bytes);
    limit_offsets(&resolved_buffer.use);
    if (!resolved_buffer.owner)
        resolved_buffer.use.storage = STORAGE_OTHER;
    if (world->setup.inspect && resolved_buffer.site)
        world->setup.inspect(world, &resolved_buffer);
    if (entry->buffer.purpose == PURPOSE_DATA || entry->buffer.purpose == PURPOSE_RECEIVE)
        subjects_note_variable(thread->process, resolved_buffer.site, variable);
    if (resolved_buffer.use.purpose == PURPOSE_QUESTION) {
        thread->reply.count = room <= UINT32_MAX ? (uint32_t)room : 0;
        thread_answer(world, thread);
    }
    return true;
}

/* A sender that has heard nothing since cannot know that its message was received: the space is
 * free only by luck. */
bool buffer_commit_reclaim(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct process *process = thread->process;
    const struct operation *send = operation_in_slot(process, entry->slot);
    if (!send || entry->flags != 0)
        return false;
    thread->reply.count = send->done && (send->serial <= process->heard || process->keeps_state);
    thread_answer(world, thread);
    return true;
}
