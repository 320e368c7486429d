#include "checker/deadlock/unseen_waits.h"

#include "core/common/hash.h"
#include "core/world/interface/chooser.h"

struct flag_setter {
    bool has_sent;
    GHashTable *unflushed; /* the windows and targets of its flags, or NULL if there are none */
};

static void forget_flags(void *setter)
{
    g_clear_pointer(&((struct flag_setter *)setter)->unflushed, g_hash_table_unref);
}

static void note_wait(struct unseen_waits *unseen, const struct flag_setter *setter)
{
    unseen->waits_unflushed |= setter->unflushed && g_hash_table_size(setter->unflushed) > 0;
}

static void note_step(struct unseen_waits *unseen, struct flag_setter *setter,
                      const struct entry *entry)
{
    const struct window_step *step = &entry->window;
    void *window = GSIZE_TO_POINTER(step->context);
    void *target = GSIZE_TO_POINTER(hash_mix(step->context, (uint64_t)step->target));
    bool transfers = step->kind == STEP_TRANSFER && !(step->flags & STEP_IN_FENCE);
    bool fetches = transfers && step->flags & STEP_FETCHES;
    bool flushes = fetches || step->kind == STEP_FLUSH || step->kind == STEP_UNLOCK ||
                   step->kind == STEP_COMPLETE;
    if (flushes && step->target == EVERY_TARGET)
        forget_flags(setter);
    else if (flushes && setter->unflushed)
        g_hash_table_remove(setter->unflushed, target);

    if (step->kind == STEP_OPEN && step->flags & STEP_SHARED_MEMORY) {
        g_hash_table_add(unseen->shared_windows, window);
    } else if (fetches || step->kind == STEP_SYNC) {
        unseen->polls = true;
        note_wait(unseen, setter);
    } else if (transfers && window_step_may_be_held(step, entry->payload.bytes)) {
        if (!setter->unflushed)
            setter->unflushed = g_hash_table_new(NULL, NULL);
        g_hash_table_add(setter->unflushed, target);
    }
    if (step->kind == STEP_SYNC && setter->has_sent &&
        g_hash_table_contains(unseen->shared_windows, window))
        unseen->chooser.kinds |= 1U << CHOICE_BUFFER;
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    struct unseen_waits *unseen = CONTAINER_OF(observer, struct unseen_waits, observer);
    if (!observer->world->causality) /* there is no window yet */
        return;
    if ((guint)process->id >= unseen->processes->len)
        g_array_set_size(unseen->processes, observer->world->processes->len);
    struct flag_setter *setter = &g_array_index(unseen->processes, struct flag_setter, process->id);
    setter->has_sent |= entry->type == ENTRY_SEND && entry->message.mode == SEND_STANDARD;
    if (entry->type == ENTRY_WINDOW)
        note_step(unseen, setter, entry);
    else if (entry->type == ENTRY_SEND || entry->type == ENTRY_RECEIVE ||
             entry->type == ENTRY_COLLECTIVE)
        note_wait(unseen, setter);
    if (unseen->waits_unflushed && unseen->polls)
        unseen->chooser.kinds |= 1U << CHOICE_WITHHOLD;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    return choice->kind == CHOICE_WITHHOLD && choice->operation->class->kind == OPERATION_OTHER;
}

void unseen_waits_init(struct unseen_waits *unseen)
{
    *unseen = (struct unseen_waits){
        .observer = {.committed = committed},
        .chooser = {.choose = choose},
        .processes = g_array_new(false, true, sizeof(struct flag_setter)),
        .shared_windows = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(unseen->processes, forget_flags);
}

void unseen_waits_clear(struct unseen_waits *unseen)
{
    g_array_unref(unseen->processes);
    g_hash_table_unref(unseen->shared_windows);
}
