/* win.c: making and freeing windows, and what a program can ask of one (12.2). */
#include "core/rank/attribute/attribute.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/internal.h"
#include "core/rank/comm/construct.h"
#include "core/rank/rma/allocation.h"
#include "core/rank/rma/epoch.h"
#include "core/rank/rma/exposure.h"
#include "impl.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const DEFAULT_HINTS[][2] = {
    {"no_locks", "false"},
    {"accumulate_ordering", "rar,raw,war,waw"},
    {"accumulate_ops", "same_op_no_op"},
    {"mpi_accumulate_granularity", "0"},
    {"same_size", "false"},
    {"same_disp_unit", "false"},
    {"alloc_shared_noncontig", "false"},
};

/* The caller's own part. */
struct memory {
    void *base;
    MPI_Aint bytes;
    MPI_Count unit;
};

void *win_entry_set_runs(struct entry *entry, struct runs runs, size_t data_bytes)
{
    entry->window.range = *runs.items;
    entry->window.run_count = runs.count;
    size_t table_bytes = window_step_table_bytes(&entry->window);
    return mempcpy(link_payload(&entry->payload, table_bytes + data_bytes), runs.items,
                   table_bytes);
}

static void destroy(struct object *object)
{
    struct win *win = (struct win *)object;
    payload_release(link_heap(), &win->parts);
    object_release(&win->hints->object);
    free(win);
}

static int check_creation(const struct comm *comm, MPI_Aint size, MPI_Count unit)
{
    int error = comm_require_intra(comm);
    if (error || (error = allocation_check_size(size)))
        return error;
    return unit > 0 ? MPI_SUCCESS : call_fault(RULE_RMA_INVALID_UNIT, .unit = DECIMAL(unit));
}

static struct win *win_new(struct comm *comm, int flavor, const struct info *info)
{
    struct win *win = memory_new(1, sizeof *win);
    object_init(&win->object, OBJECT_WIN, destroy);
    win->object.session = comm->object.session;
    win->comm = comm_private_copy(comm, ROLE_WINDOW);
    win->flavor = flavor;
    win->hints = info_new();
    for (size_t i = 0; i < COUNT_OF(DEFAULT_HINTS); i++)
        info_put(win->hints, DEFAULT_HINTS[i][0], DEFAULT_HINTS[i][1]);
    info_put_memory_kinds(win->hints);
    info_update(win->hints, info);
    return win;
}

/* Requests that the program has not yet waited for may keep the struct, but not its memory. */
static void release_memory(struct win *win)
{
    exposure_end_all(win);
    payload_release(link_heap(), &win->shared);
    if (win->allocation)
        allocation_free(win->allocation, win_part(win, win->comm->rank)->bytes);
    object_release(&win->comm->object);
}

/* The bytes that a member has asked for in vain, or 0. Then the call fails for all. */
static int64_t refused_bytes(const struct win *win)
{
    for (int rank = 0; win->flavor == MPI_WIN_FLAVOR_ALLOCATE && rank < win->comm->size; rank++)
        if (win_part(win, rank)->bytes < 0)
            return -win_part(win, rank)->bytes;
    return 0;
}

static int discard(struct win *win, int error)
{
    release_memory(win);
    object_release(&win->object);
    return error;
}

static void check_same(const struct win *win, const char *key, const char *argument, int64_t own,
                       int64_t first)
{
    if (own != first && info_is_true(win->hints, key))
        call_fault(RULE_RMA_HINT_BROKEN, .key = key, .argument = argument, .own = DECIMAL(own),
                   .other = DECIMAL(first));
}

static void compare_with_first(const struct win *win)
{
    const struct win_part *own = win_part(win, win->comm->rank), *first = win_part(win, 0);
    check_same(win, "same_size", "size", own->bytes, first->bytes);
    check_same(win, "same_disp_unit", "disp_unit", own->unit, first->unit);
    if (win->flavor == MPI_WIN_FLAVOR_SHARED && own->host != first->host)
        call_fault(RULE_RMA_SHARED_ACROSS_HOSTS, .rank = DECIMAL(win->comm->rank));
}

static int publish(struct win *win, struct comm *parent, struct memory memory, MPI_Win *handle)
{
    bool shared = win->flavor == MPI_WIN_FLAVOR_SHARED;
    bool dynamic = win->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    intptr_t address = (intptr_t)memory.base - (shared ? (intptr_t)link_heap()->base : 0);
    bool refused = win->flavor == MPI_WIN_FLAVOR_ALLOCATE && !memory.base;
    struct entry entry = win_entry(win, STEP_OPEN);
    bool is_watched = shared && watch_is_on && parent->size > 1;
    entry.window.flags = (is_watched ? STEP_WATCHED : 0) | (shared ? STEP_SHARED_MEMORY : 0) |
                         (dynamic ? STEP_DYNAMIC : 0);
    entry.window.range = (struct range){address, address + (refused ? 0 : memory.bytes)};
    link_write(&entry);

    struct win_part own = {address, refused ? -larger(memory.bytes, 1) : memory.bytes, memory.unit,
                           info_is_true(win->hints, "no_locks"), link_identity()->host};
    int error = collective_gather(parent, &own, sizeof own, &win->parts);
    if (!error && refused_bytes(win) > 0) {
        entry = win_entry(win, STEP_CLOSE);
        link_write(&entry);
        *handle = MPI_WIN_NULL;
        return discard(win, allocation_report_failure(refused_bytes(win)));
    }
    if (!error)
        compare_with_first(win);
    if (!shared && memory.bytes > 0)
        exposure_begin(win, memory.base, memory.bytes);
    if (is_watched && !error)
        exposure_share(win);
    if (shared || win->allocation)
        allocation_give(memory.base);

    *handle = object_publish(&win->object);
    attribute_predefine(&win->object, MPI_WIN_BASE, ATTRIBUTE_POINTER, (intptr_t)memory.base);
    attribute_predefine(&win->object, MPI_WIN_SIZE, ATTRIBUTE_ADDRESS, memory.bytes);
    attribute_predefine(&win->object, MPI_WIN_DISP_UNIT, ATTRIBUTE_INTEGER, memory.unit);
    attribute_predefine(&win->object, MPI_WIN_CREATE_FLAVOR, ATTRIBUTE_INTEGER, win->flavor);
    attribute_predefine(&win->object, MPI_WIN_MODEL, ATTRIBUTE_INTEGER, MPI_WIN_UNIFIED);
    return error;
}

int impl_win_create(void *base, MPI_Aint size, MPI_Count disp_unit, struct info *info,
                    struct comm *comm, MPI_Win *win)
{
    int error = check_creation(comm, size, disp_unit);
    if (error || (error = exposure_check(base, size)))
        return error;
    return publish(win_new(comm, MPI_WIN_FLAVOR_CREATE, info), comm,
                   (struct memory){base, size, disp_unit}, win);
}

int impl_win_create_dynamic(struct info *info, struct comm *comm, MPI_Win *win)
{
    int error = check_creation(comm, 0, 1);
    if (error)
        return error;
    return publish(win_new(comm, MPI_WIN_FLAVOR_DYNAMIC, info), comm,
                   (struct memory){MPI_BOTTOM, 0, 1}, win);
}

int impl_win_allocate(MPI_Aint size, MPI_Count disp_unit, struct info *info, struct comm *comm,
                      void *baseptr, MPI_Win *win)
{
    int error = check_creation(comm, size, disp_unit);
    if (error)
        return error;
    void *base = allocation_new(size, info);
    struct win *made = win_new(comm, MPI_WIN_FLAVOR_ALLOCATE, info);
    made->allocation = base;
    *(void **)baseptr = base;
    return publish(made, comm, (struct memory){base, size, disp_unit}, win);
}

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static unsigned char *first_page(const struct payload *payload)
{
    unsigned char *data = payload_data(link_heap(), payload);
    return data + -(uintptr_t)data % page_bytes();
}

/* Rank 0 takes the memory of all from the heap that every process maps. Returns the caller's. */
static int share_memory(struct win *win, struct comm *comm, int64_t size, void **base)
{
    struct payload gathered;
    int error = collective_gather(comm, &size, sizeof size, &gathered);
    const int64_t *sizes = payload_data(link_heap(), &gathered);
    const int64_t beyond_any_heap = INT64_MAX / 2;
    int64_t before = 0, total = 0;
    for (int rank = 0; !error && rank < comm->size; rank++) {
        before = rank == comm->rank ? total : before;
        total = smaller(total + smaller(sizes[rank], beyond_any_heap), beyond_any_heap);
    }
    payload_release(link_heap(), &gathered);
    /* This zeroes the pages without touching them: what they held depends on timing. */
    if (comm->rank == 0 && payload_new(link_heap(), &win->shared, total + 2 * page_bytes()))
        madvise(first_page(&win->shared), total, MADV_REMOVE);
    if (error || (error = collective_spread(comm, 0, &win->shared)))
        return error;
    if (win->shared.bytes == 0)
        return allocation_report_failure(total);
    *base = first_page(&win->shared) + before;
    return MPI_SUCCESS;
}

int impl_win_allocate_shared(MPI_Aint size, MPI_Count disp_unit, struct info *info,
                             struct comm *comm, void *baseptr, MPI_Win *win)
{
    int error = check_creation(comm, size, disp_unit);
    if (error)
        return error;
    struct win *made = win_new(comm, MPI_WIN_FLAVOR_SHARED, info);
    void **base = baseptr;
    error = share_memory(made, comm, size, base);
    if (!error)
        return publish(made, comm, (struct memory){*base, size, disp_unit}, win);
    *win = MPI_WIN_NULL;
    return discard(made, error);
}

int impl_win_free(MPI_Win *win)
{
    struct win *freed;
    int error = object_resolve(*win, OBJECT_WIN, "win", &freed);
    if (error || (error = epoch_check_no_access(freed)) ||
        (error = epoch_check_no_exposure(freed)) || (error = attribute_delete_all(&freed->object)))
        return error;
    error = collective_meet(freed->comm, MEETING_MUST_WAIT, NULL, BLOCKING);
    struct entry entry = win_entry(freed, STEP_CLOSE);
    entry.window.fence_site = freed->nested.fence;
    entry.window.lock_site = freed->nested.lock;
    link_write(&entry);
    /* Its communicator names the window until the handle is gone. */
    object_retain(&freed->object);
    object_unpublish(&freed->object);
    release_memory(freed);
    object_release(&freed->object);
    *win = MPI_WIN_NULL;
    return error;
}

static int check_dynamic(const struct win *win)
{
    if (win->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return call_fault_with(RULE_RMA_WRONG_FLAVOR, .made = win->object.made_at);
    return MPI_SUCCESS;
}

int impl_win_attach(struct win *win, void *base, MPI_Aint size)
{
    int error = check_dynamic(win);
    if (error || (error = allocation_check_size(size)) || (error = exposure_check(base, size)))
        return error;
    return exposure_attach(win, base, size);
}

int impl_win_detach(struct win *win, const void *base)
{
    int error = check_dynamic(win);
    return error ? error : exposure_detach(win, base);
}

int impl_win_shared_query(struct win *win, int rank, MPI_Aint *size, MPI_Count *disp_unit,
                          void *baseptr)
{
    int error = check_peer(rank, win->comm->size, "rank");
    if (error)
        return error;
    if (win->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return call_fault_with(RULE_RMA_WRONG_FLAVOR, .made = win->object.made_at);
    bool shared = win->flavor == MPI_WIN_FLAVOR_SHARED;
    if (rank == MPI_PROC_NULL) {
        rank = shared ? 0 : win->comm->rank;
        while (shared && rank < win->comm->size - 1 && win_part(win, rank)->bytes == 0)
            rank++;
    }
    const struct win_part *part = win_part(win, rank);
    /* An empty part has an address only where the parts follow one another. */
    bool is_absent = part->bytes == 0 && info_is_true(win->hints, "alloc_shared_noncontig");
    bool reachable = (shared || rank == win->comm->rank) && !is_absent;
    *size = reachable ? part->bytes : 0;
    *disp_unit = part->unit;
    *(intptr_t *)baseptr =
        reachable ? part->address + (shared ? (intptr_t)link_heap()->base : 0) : 0;
    return MPI_SUCCESS;
}

int impl_win_get_group(struct win *win, MPI_Group *group)
{
    *group = group_publish(group_copy(win->comm->group));
    return MPI_SUCCESS;
}

int impl_win_get_info(struct win *win, MPI_Info *info_used)
{
    *info_used = object_publish(&info_copy(win->hints)->object);
    return MPI_SUCCESS;
}

int impl_win_set_info(struct win *win, struct info *info)
{
    info_update(win->hints, info);
    return collective_meet(win->comm, MEETING_MAY_WAIT, NULL, BLOCKING);
}
