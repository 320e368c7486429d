#include "core/world/file/file.h"

#include "core/wire/file.h"
#include "core/world/engine/communicator.h"
#include "core/world/engine/resource.h"
#include "core/world/file/race.h"

#include <limits.h>

/* The disk takes this long for any turn, and then moves a byte every nanosecond. */
enum { TURN_NS = 10000 };
#define LONGEST_TRANSFER_NS (1000000 * VTIME_SECOND)

/* One rank's handle. */
struct file_handle {
    struct period *period; /* until it is synchronised; NULL while it is not open */
    struct clock *synced;
    const struct process *resizer; /* its process, while it is in a change of size... */
    struct clock *entered;         /* ...and what that knew on entry */
    GHashTable *pending;           /* struct file_access, by access_id */
    GSList *free_slots;            /* that those had */

    /* Its latest blocking access, and the operation count at which the next one would follow. */
    struct file_access *latest;
    uint32_t next_count;
};

/* The handles from one collective MPI_File_open. It is a GRcBox, which requests hold too. */
struct opening {
    uint64_t context, serial;
    struct file_state *state;
    int64_t pointer;
    struct resource pointer_order, atomic_order;
    struct signal changed;      /* by a move of the pointer, or an atomic write */
    struct file_resize *resize; /* the latest, which the state owns */
    struct {
        int64_t number; /* how many views had been set before it */
        uint64_t digest;
        struct location first_use;
        bool is_known;
    } shared_view;
    int size, closed;
    struct file_handle *handles; /* by member */
};

struct files {
    GHashTable *states;   /* by path */
    GPtrArray *displaced; /* states of files that lost their path while they were open */
    GHashTable *openings; /* by context */
    uint64_t opening_count;
    vtime disk_free;
};

/* The detail of an operation. */
struct file_request {
    struct claim claim;
    struct file_step step;
    struct opening *opening;
    const char *path;
    vtime duration;
};

static void release_access(void *access)
{
    access_release(&((struct file_access *)access)->base);
}

static void close_handle(struct file_handle *handle)
{
    g_clear_pointer(&handle->period, g_rc_box_release);
    g_clear_pointer(&handle->pending, g_hash_table_unref);
    g_clear_pointer(&handle->latest, release_access);
    g_clear_pointer(&handle->free_slots, g_slist_free);
    clock_clear(&handle->synced);
    clock_clear(&handle->entered);
}

static void clear_opening(void *pointer)
{
    struct opening *opening = pointer;
    for (int member = 0; member < opening->size; member++)
        close_handle(&opening->handles[member]);
    g_free(opening->handles);
}

static void release_opening(void *opening)
{
    g_rc_box_release_full(opening, clear_opening);
}

static void free_state(void *pointer)
{
    struct file_state *state = pointer;
    file_forget_accesses(state);
    g_free(state->path);
    g_free(state);
}

static struct files *files_of(struct world *world)
{
    if (!world->files) {
        world->files = g_new0(struct files, 1);
        world->files->states = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_state);
        world->files->displaced = g_ptr_array_new_with_free_func(free_state);
        world->files->openings =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, release_opening);
        causality_start(world);
    }
    return world->files;
}

void files_destroy(struct world *world)
{
    struct files *files = g_steal_pointer(&world->files);
    if (!files)
        return;
    g_hash_table_unref(files->openings);
    g_hash_table_unref(files->states);
    g_ptr_array_unref(files->displaced);
    g_free(files);
}

/* Of the file that the entry's payload names; NULL if that is no path. */
static struct file_state *state_named(struct world *world, const struct entry *entry)
{
    if (entry->payload.bytes == 0 || entry->payload.bytes > PATH_MAX)
        return NULL;
    g_autofree char *path =
        g_strndup(payload_data(world->setup.heap, &entry->payload), entry->payload.bytes);
    struct file_state *state = g_hash_table_lookup(world->files->states, path);
    if (!state) {
        state = g_new0(struct file_state, 1);
        state->path = g_steal_pointer(&path);
        g_hash_table_insert(world->files->states, state->path, state);
    }
    return state;
}

static bool awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct file_request *file_request = operation->detail;
    if (file_request->claim.resource)
        resource_awaited(&file_request->claim, ids);
    return false;
}

static void destroy_file_request(struct world *world, struct operation *operation)
{
    struct file_request *file_request = operation->detail;
    world_unschedule(world, &file_request->claim.timer);
    g_clear_pointer(&file_request->opening, release_opening);
    g_free(file_request);
}

static const struct operation_class file_request_class = {OPERATION_OTHER, awaited,
                                                          destroy_file_request};

/* The rank is released at this very time, and no other turn begins at it. Since time stands still
 * until the rank blocks again, it has the files to itself. */
static void begin_turn(struct world *world, struct timer *timer)
{
    operation_complete(world, CONTAINER_OF(timer, struct operation, timer), world->now);
}

static void queue_for_disk(struct world *world, struct timer *timer)
{
    const struct file_request *file_request = CONTAINER_OF(timer, struct operation, timer)->detail;
    struct files *files = world->files;
    files->disk_free = larger(files->disk_free, world->now) + file_request->duration;
    timer->fire = begin_turn;
    world_schedule(world, timer, files->disk_free);
}

static void note_read(struct world *world, const struct claim *claim)
{
    const struct file_request *file_request = claim->operation->detail;
    if (claim->shared)
        signal_depend(world, claim->operation, &file_request->opening->changed, EDGE_DATA);
}

static void grant_atomic_access(struct world *world, struct claim *claim)
{
    note_read(world, claim);
    queue_for_disk(world, &claim->operation->timer);
}

static void move_pointer(struct world *world, struct operation *operation, vtime at)
{
    const struct file_request *file_request = operation->detail;
    int64_t *pointer = &file_request->opening->pointer;
    operation->result.bytes = *pointer;
    if (file_request->step.kind == FILE_SEEK)
        *pointer = file_request->step.amount;
    else if (__builtin_add_overflow(*pointer, file_request->step.amount, pointer))
        *pointer = INT64_MAX;
    operation_complete(world, operation, at + TURN_NS);
}

static void grant_pointer(struct world *world, struct claim *claim)
{
    note_read(world, claim);
    move_pointer(world, claim->operation, world->now);
}

/* Starts the entry's operation. The order of shared-pointer and atomic accesses is a choice. */
static bool start_file_request(struct world *world, struct thread *thread,
                               const struct entry *entry, struct file_request file_request)
{
    struct operation *operation = operation_new(world, thread, entry, &file_request_class);
    if (!operation)
        return false;
    struct file_step step = file_request.step = entry->file;
    file_request.duration += TURN_NS;
    file_request.claim = (struct claim){.operation = operation, .brief = true};
    struct file_request *kept = operation->detail = g_memdup2(&file_request, sizeof file_request);
    if (file_request.opening)
        g_rc_box_acquire(file_request.opening);
    bool is_claim =
        step.kind == FILE_ADVANCE || (step.kind == FILE_ACCESS && step.flags & FILE_ATOMIC);
    kept->claim.shared = step.kind == FILE_ADVANCE ? step.amount == 0 : !(step.flags & FILE_WRITES);
    operation->only_looks = (is_claim || step.kind == FILE_MANAGE) && kept->claim.shared;
    operation_announce(world, operation);
    if (is_claim && !kept->claim.shared)
        signal_raise(world, thread, &file_request.opening->changed, EDGE_DATA);

    if (step.kind == FILE_MANAGE && !(step.flags & FILE_WRITES))
        signal_depend(world, operation, &file_request.opening->changed, EDGE_DATA);

    if (step.kind == FILE_SEEK) {
        move_pointer(world, operation, thread->clock);
    } else if (step.kind == FILE_ADVANCE) {
        kept->claim.granted = grant_pointer;
        resource_claim(world, &file_request.opening->pointer_order, &kept->claim, thread->clock);
    } else if (is_claim) {
        kept->claim.granted = grant_atomic_access;
        resource_claim(world, &file_request.opening->atomic_order, &kept->claim, thread->clock);
    } else {
        operation->timer.fire = queue_for_disk;
        world_schedule(world, &operation->timer, thread->clock);
    }
    return true;
}

static void synchronise(struct world *world, const struct process *process,
                        struct file_handle *handle)
{
    period_end(&handle->period, world, process);
    handle->period = g_rc_box_new0(struct period);
    g_clear_pointer(&handle->latest, release_access);
    causality_publish(world, process, &handle->synced);
}

static struct opening *new_opening(struct world *world, const struct entry *entry, int size)
{
    struct file_state *state = state_named(world, entry);
    if (state && state->openings > 0 && entry->file.flags & FILE_NEW) {
        g_hash_table_steal(world->files->states, state->path);
        g_ptr_array_add(world->files->displaced, state);
        state = state_named(world, entry);
    }
    if (!state)
        return NULL;
    if (entry->file.flags & FILE_FRESH && state->openings == 0)
        file_forget_accesses(state);
    struct opening *opening = g_rc_box_new(struct opening);
    *opening = (struct opening){.context = entry->file.context,
                                .serial = ++world->files->opening_count,
                                .state = state,
                                .pointer = entry->file.amount,
                                .size = size,
                                .handles = g_new0(struct file_handle, size)};
    g_hash_table_insert(world->files->openings, &opening->context, opening);
    state->openings++;
    return opening;
}

static void detach(struct world *world, const struct process *process, struct opening *opening,
                   struct file_handle *handle)
{
    synchronise(world, process, handle);
    close_handle(handle);
    if (++opening->closed < opening->size)
        return;
    /* Closing is a barrier, so after one of all processes no earlier access can conflict. */
    if (--opening->state->openings == 0 && opening->size == (int)world->processes->len)
        file_forget_accesses(opening->state);
    g_hash_table_remove(world->files->openings, &opening->context);
}

/* One that no other pending access has. Blocking accesses have 0. */
static uint32_t take_slot(struct file_handle *handle)
{
    if (!handle->free_slots)
        return g_hash_table_size(handle->pending) + 1;
    uint32_t slot = GPOINTER_TO_UINT(handle->free_slots->data);
    handle->free_slots = g_slist_delete_link(handle->free_slots, handle->free_slots);
    return slot;
}

/* Blocking accesses from one line, with no other operation between them, count as one. */
static struct file_access *access_for(struct world *world, const struct thread *thread,
                                      const struct entry *entry, const struct opening *opening)
{
    struct file_handle *handle = &opening->handles[entry->file.member];
    const struct site *site = process_site(thread->process, entry->site);
    struct file_access *access = handle->latest;
    if (access && access->base.site == site && handle->next_count == thread->count &&
        thread->process->threads->len == 1) {
        access->digest = entry->file.digest;
        return access;
    }
    struct access_kind kind = {.writes = entry->file.flags & FILE_WRITES,
                               .atomic_group =
                                   entry->file.flags & FILE_ATOMIC ? opening->serial : 0};
    access = g_new(struct file_access, 1);
    *access = (struct file_access){{.references = 1,
                                    .kind = kind,
                                    .process = thread->process,
                                    .site = site,
                                    .call = thread->call,
                                    .completion = g_rc_box_new0(struct period),
                                    .sync_period = period_join(&handle->period)},
                                   opening->serial,
                                   entry->file.digest};
    g_clear_pointer(&handle->latest, release_access);
    if (entry->file.access_id != 0) {
        access->base.slot = take_slot(handle);
        g_hash_table_insert(handle->pending, GSIZE_TO_POINTER(entry->file.access_id), access);
    } else {
        access->base.completion->end = causality_mark(world, thread->process);
        handle->latest = access;
    }
    return access;
}

static bool commit_access(struct world *world, struct thread *thread, const struct entry *entry,
                          struct file_request file_request)
{
    g_autofree struct range *runs =
        g_memdup2(payload_data(world->setup.heap, &entry->payload), entry->payload.bytes);
    size_t run_count = entry->payload.bytes / sizeof *runs;
    for (size_t i = 0; i < run_count; i++) {
        if (runs[i].start < 0 || runs[i].start >= runs[i].end)
            return false;
        file_request.duration +=
            smaller(range_bytes(runs[i]), LONGEST_TRANSFER_NS - file_request.duration);
    }
    if (!process_site(thread->process, entry->site))
        return false;

    struct file_handle *handle = &file_request.opening->handles[entry->file.member];
    if (!(entry->file.flags & FILE_DEVICE))
        file_race_check(world, file_request.opening->state,
                        access_for(world, thread, entry, file_request.opening), handle->synced,
                        runs, run_count);
    handle->next_count = thread->count + 2; /* this operation, and the wait for it */
    return start_file_request(world, thread, entry, file_request);
}

static void finish_access(struct world *world, const struct process *process,
                          struct file_handle *handle, uint64_t access_id)
{
    struct file_access *access = g_hash_table_lookup(handle->pending, GSIZE_TO_POINTER(access_id));
    if (!access)
        return;
    access->base.completion->end = causality_mark(world, process);
    handle->free_slots = g_slist_prepend(handle->free_slots, GUINT_TO_POINTER(access->base.slot));
    g_hash_table_remove(handle->pending, GSIZE_TO_POINTER(access_id));
}

static bool commit_resize(struct world *world, const struct process *process,
                          const struct entry *entry, struct opening *opening)
{
    const struct site *site = process_site(process, entry->site);
    if (!site || entry->payload.bytes != sizeof(struct file_sizes))
        return false;
    struct file_sizes sizes;
    memcpy(&sizes, payload_data(world->setup.heap, &entry->payload), sizeof sizes);
    for (int i = 0; i < opening->size; i++)
        if (!opening->handles[i].resizer || !opening->handles[i].period)
            return false;
    if (sizes.before < 0 || sizes.after < 0)
        return false;

    struct file_resize *resize = opening->resize =
        g_malloc0(sizeof *resize + opening->size * sizeof *resize->members);
    *resize =
        (struct file_resize){sizes, entry->file.flags & FILE_TRUNCATES, .size = opening->size};
    for (int i = 0; i < opening->size; i++) {
        struct file_handle *handle = &opening->handles[i];
        resize->members[i] =
            (struct resize_member){handle->resizer, g_steal_pointer(&handle->entered),
                                   .sync_period = period_join(&handle->period)};
        clock_join(&resize->members[i].synced, handle->synced);
    }
    struct access_kind kind = {
        .writes = true, .atomic_group = entry->file.flags & FILE_ATOMIC ? opening->serial : 0};
    file_race_check_resize(
        world, opening->state,
        &(struct file_access){{.references = 1, .kind = kind, .process = process, .site = site},
                              opening->serial,
                              .resize = resize});
    return true;
}

static void follow_resize(struct world *world, const struct thread *thread,
                          struct resize_member *member, enum file_step_kind step)
{
    if (step == FILE_LEAVE_RESIZE && member->left.tick == 0) {
        member->left = causality_mark(world, thread->process);
        member->next_count = thread->count;
    } else if (step == FILE_ENTER_VIEW) {
        member->sets_view |= thread->count == member->next_count;
    } else if (step == FILE_LEAVE_VIEW && member->sets_view && member->left_view.tick == 0) {
        member->left_view = causality_mark(world, thread->process);
    }
}

static void compare_shared_view(struct world *world, const struct process *process,
                                const struct entry *entry, struct opening *opening)
{
    struct location here = process_location(process, process_site(process, entry->site));
    if (!opening->shared_view.is_known || opening->shared_view.number != entry->file.amount)
        opening->shared_view =
            (typeof(opening->shared_view)){entry->file.amount, entry->file.digest, here, true};
    else if (opening->shared_view.digest != entry->file.digest)
        world_fault_with(world, RULE_FILE_VIEWS_DIFFER, here, other, opening->shared_view.first_use,
                         .file = file_short_name(opening->state));
}

static bool commit_on_handle(struct world *world, struct thread *thread, const struct entry *entry,
                             struct opening *opening)
{
    struct file_handle *handle = &opening->handles[entry->file.member];
    struct file_request file_request = {.opening = opening, .path = opening->state->path};
    if ((handle->period == NULL) != (entry->file.kind == FILE_ATTACH))
        return false;
    switch (entry->file.kind) {
    case FILE_ATTACH:
        handle->pending = g_hash_table_new_full(NULL, NULL, NULL, release_access);
        synchronise(world, thread->process, handle);
        return true;
    case FILE_SYNC:
        synchronise(world, thread->process, handle);
        return true;
    case FILE_ENTER_RESIZE:
        handle->resizer = thread->process;
        causality_publish(world, thread->process, &handle->entered);
        return true;
    case FILE_RESIZE:
        return commit_resize(world, thread->process, entry, opening);
    case FILE_LEAVE_RESIZE:
        handle->resizer = NULL;
        /* fall through */
    case FILE_ENTER_VIEW:
    case FILE_LEAVE_VIEW:
        if (opening->resize)
            follow_resize(world, thread, &opening->resize->members[entry->file.member],
                          entry->file.kind);
        return true;
    case FILE_SHARE_VIEW:
        compare_shared_view(world, thread->process, entry, opening);
        return true;
    case FILE_DETACH:
        detach(world, thread->process, opening, handle);
        return true;
    case FILE_FINISH:
        finish_access(world, thread->process, handle, entry->file.access_id);
        return true;
    case FILE_ACCESS:
        return commit_access(world, thread, entry, file_request);
    default:
        return start_file_request(world, thread, entry, file_request);
    }
}

bool file_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    struct file_step step = entry->file;
    struct files *files = files_of(world);
    if (step.kind >= FILE_STEP_KINDS || (step.kind >= FILE_ATTACH && entry->slot != 0))
        return false;
    thread->process->keeps_state = true;
    if (step.kind == FILE_REACH) {
        const struct file_state *state = state_named(world, entry);
        return state &&
               start_file_request(world, thread, entry, (struct file_request){.path = state->path});
    }

    const struct communicator *communicator =
        communicator_find(world, step.context, step.member, thread->process);
    struct opening *opening = g_hash_table_lookup(files->openings, &step.context);
    if (communicator && !opening && step.kind == FILE_ATTACH)
        opening = new_opening(world, entry, communicator->size);
    return communicator && opening && commit_on_handle(world, thread, entry, opening);
}
