#include "core/world/engine/preview.h"

#include "core/world/collective/collective.h"
#include "core/world/engine/turn.h"

static bool habit_holds(const struct world *world, enum data_habit habit, struct location call,
                        bool by_default)
{
    struct data_timing *timing = world->setup.data_timing;
    return timing ? timing->holds(timing, habit, call, by_default) : by_default;
}

static bool has_data(const struct operation *operation)
{
    return operation->done && !operation->blocking && !operation->internal &&
           operation->class->kind != OPERATION_SEND && operation->result.payload.bytes > 0;
}

static bool fills_early(const struct settings *settings, const struct operation *operation)
{
    return settings->fills_early &&
           !(settings->fills_reductions_late && operation->class->kind == OPERATION_COLLECTIVE &&
             pattern_reduces(collective_view(operation).pattern));
}

/* Another thread could complete the operation, and use its slot again, while the reply is read. */
static bool is_due(const struct world *world, const struct operation *operation)
{
    return operation && has_data(operation) && !operation->wanted && !operation->abandoned &&
           operation->thread->process->threads->len == 1 &&
           habit_holds(world, DATA_FILLED_EARLY, operation_location(operation),
                       fills_early(&world->setup.settings, operation));
}

static struct completion preview_of(const struct world *world, const struct operation *operation)
{
    const struct payload *data = &operation->result.payload;
    struct completion preview = operation->result;
    preview.slot = operation->slot;
    preview.flags |= COMPLETION_PREVIEW;
    preview.payload = payload_slice(world->setup.heap, data, 0, data->bytes);
    return preview;
}

void preview_note(struct operation *operation)
{
    if (has_data(operation))
        g_array_append_val(operation->thread->process->previews, operation->slot);
}

uint32_t preview_count(struct world *world, const struct thread *thread)
{
    GArray *slots = thread->process->previews;
    if (slots->len == 0)
        return 0;
    guint kept = 0;
    for (guint i = 0; i < slots->len; i++) {
        uint32_t slot = g_array_index(slots, uint32_t, i);
        if (is_due(world, operation_in_slot(thread->process, slot)))
            g_array_index(slots, uint32_t, kept++) = slot;
    }
    return g_array_set_size(slots, kept)->len;
}

struct completion *preview_write(struct world *world, const struct thread *thread,
                                 struct completion *to)
{
    GArray *slots = thread->process->previews;
    for (guint i = 0; to && i < slots->len; i++)
        *to++ = preview_of(world,
                           operation_in_slot(thread->process, g_array_index(slots, uint32_t, i)));
    g_array_set_size(slots, 0);
    return to;
}

static void answer_start(struct world *world, struct reply *reply,
                         const struct operation *operation)
{
    const struct settings *settings = &world->setup.settings;
    bool is_transfer = operation->class->kind == OPERATION_OTHER;
    bool is_immediate =
        is_transfer ? habit_holds(world, DATA_ARRIVES_AT_ONCE, operation_location(operation),
                                  settings->immediate_transfers)
                    : operation->result.bytes <= settings->immediate_receive_bytes;
    if (is_immediate && is_transfer && !operation->done)
        reply->completions[reply->count++] = (struct completion){.flags = COMPLETION_NOTHING};
    else if (is_immediate && is_due(world, operation))
        reply->completions[reply->count++] = preview_of(world, operation);
}

bool preview_commit_look(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct operation *operation = operation_in_slot(thread->process, entry->look.slot);
    if (entry->slot != 0)
        return false;
    if (entry->look.kind == LOOK_AT_ALL) {
        uint32_t count = preview_count(world, thread);
        preview_write(world, thread, thread_make_reply(world, thread, count));
    } else if (entry->look.kind == LOOK_AT_START && operation) {
        answer_start(world, &thread->reply, operation);
    } else if (entry->look.kind == LOOK_WHEN_TO_READ) {
        const struct site *site = process_site(thread->process, entry->site);
        bool is_late = habit_holds(world, DATA_READ_LATE, process_location(thread->process, site),
                                   entry->look.is_late);
        thread->reply.completions[0] = (struct completion){0};
        thread->reply.count = is_late;
    } else {
        return false;
    }
    thread_answer(world, thread);
    return true;
}
