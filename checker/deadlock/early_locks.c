#include "checker/deadlock/early_locks.h"

#include "core/world/order/causality.h"

enum { ALL, EXCLUSIVE, EPOCH_KINDS };

struct locker {
    bool is_open[EPOCH_KINDS];
    int held;
    struct process_tick ended[EPOCH_KINDS];
    uint64_t epochs_seen[EPOCH_KINDS];
};

struct locked_window {
    uint64_t context;
    uint64_t epochs[EPOCH_KINDS]; /* how many have begun */
    GArray *lockers;              /* by process */
};

static void free_window(void *window)
{
    g_array_unref(((struct locked_window *)window)->lockers);
    g_free(window);
}

static struct locked_window *window_of(struct early_locks *early, uint64_t context)
{
    struct locked_window *window = g_hash_table_lookup(early->windows, &context);
    if (!window) {
        window = g_new(struct locked_window, 1);
        *window = (struct locked_window){
            context, .lockers = g_array_new(false, true, sizeof(struct locker))};
        g_hash_table_add(early->windows, window);
    }
    g_array_set_size(window->lockers, early->observer.world->processes->len);
    return window;
}

static bool has_rival(const struct world *world, const struct locked_window *window,
                      const struct process *process, int kind)
{
    for (int id = 0; id < (int)window->lockers->len; id++) {
        const struct locker *other = &g_array_index(window->lockers, struct locker, id);
        if (id != process->id &&
            (other->is_open[kind] ||
             (other->ended[kind].tick && !causality_knows(world, process, other->ended[kind]))))
            return true;
    }
    return false;
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    struct early_locks *early = CONTAINER_OF(observer, struct early_locks, observer);
    const struct window_step *step = &entry->window;
    if (entry->type != ENTRY_WINDOW || early->matter || !observer->world->causality)
        return;
    if (step->kind == STEP_CLOSE)
        g_hash_table_remove(early->windows, &step->context);
    if (step->kind != STEP_LOCK && step->kind != STEP_UNLOCK)
        return;
    struct locked_window *window = window_of(early, step->context);
    struct locker *locker = &g_array_index(window->lockers, struct locker, process->id);
    locker->held += step->kind == STEP_LOCK ? 1 : -1;
    for (int kind = 0; kind < EPOCH_KINDS; kind++) {
        if (locker->held == 0 && locker->is_open[kind]) {
            locker->is_open[kind] = false;
            locker->ended[kind] = causality_mark(observer->world, process);
        } else if (step->flags & (kind == ALL ? STEP_LOCKS_ALL : STEP_EXCLUSIVE)) {
            locker->is_open[kind] = true;
            window->epochs[kind]++;
            early->matter |= locker->epochs_seen[!kind] != window->epochs[!kind] &&
                             has_rival(observer->world, window, process, !kind);
            locker->epochs_seen[!kind] = window->epochs[!kind];
        }
    }
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    return true;
}

void early_locks_init(struct early_locks *early)
{
    *early = (struct early_locks){
        .observer = {.committed = committed},
        .chooser = {.kinds = 1U << CHOICE_EARLY, .choose = choose},
        .windows = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_window, NULL),
    };
}

void early_locks_clear(struct early_locks *early)
{
    g_hash_table_unref(early->windows);
}
