#include "core/rank/rma/exposure.h"

#include "core/rank/buffers/storage.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/memory.h"

#include <sys/mman.h>
#include <unistd.h>

struct exposure {
    struct interval interval; /* at least one byte long, so that an empty one can be found */
    struct watched watched;
    struct guard *pin;
    struct win *win;
    site_id made_at;
    int owner; /* in a shared window */
    bool freed;
};

int exposure_check(void *base, MPI_Aint size)
{
    if (size == 0)
        return MPI_SUCCESS;
    uintptr_t into_page = (uintptr_t)base % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (msync((char *)base - into_page, size + into_page, MS_ASYNC) != 0)
        return call_fault(RULE_RMA_BASE_NOT_MAPPED, .size = DECIMAL(size));
    return storage_check((struct buffer){base, size, datatype_predefined(MPI_BYTE)}, "base");
}

static struct exposure *exposure_of(struct interval *interval)
{
    return CONTAINER_OF(interval, struct exposure, interval);
}

static bool is_empty(const struct exposure *exposure)
{
    return exposure->watched.range.start == exposure->watched.range.end;
}

static void touched(struct watched *watched, struct runs runs, enum access access, site_id site)
{
    const struct exposure *exposure = CONTAINER_OF(watched, struct exposure, watched);
    struct win *win = exposure->win;
    bool shared = win->flavor == MPI_WIN_FLAVOR_SHARED;
    struct entry entry = win_entry(win, STEP_TOUCH);
    entry.site = site;
    entry.window.target = exposure->owner;
    for (size_t i = 0; shared && i < runs.count; i++) {
        runs.items[i].start -= (intptr_t)link_heap()->base;
        runs.items[i].end -= (intptr_t)link_heap()->base;
    }
    win_entry_set_runs(&entry, runs, 0);
    if (access == ACCESS_WRITE) {
        entry.window.flags = STEP_WRITES;
        win->stored_at = shared ? 0 : site;
    } else if (strcmp(call_current()->info->name, "MPI_Win_sync") == 0) {
        /* The first load of a polling loop arrives before the first call of that loop. */
        entry.window.flags = STEP_POLLS;
    }
    if (watch_has_unseen_order)
        entry.window.flags |= STEP_UNSEEN_ORDER;
    link_write(&entry);
}

/* In a shared window it may have been a store, which needs no progress. */
static void awaited(struct watched *watched)
{
    const struct exposure *exposure = CONTAINER_OF(watched, struct exposure, watched);
    if (exposure->win->flavor != MPI_WIN_FLAVOR_SHARED)
        call_fault_with(RULE_RMA_SPIN_WITHOUT_PROGRESS, .exposed = exposure->made_at);
}

static void tell(const struct exposure *exposure, enum step_kind kind)
{
    struct entry entry = win_entry(exposure->win, kind);
    entry.window.range = exposure->watched.range;
    if (!is_empty(exposure) && !exposure->freed)
        link_write(&entry);
}

/* It does harm only if a transfer can still come, which the simulator then reports. */
static void released(void *context, const char *function)
{
    struct exposure *exposure = context;
    call_fault_with(RULE_WINDOW_MEMORY_FREED, .exposed = exposure->made_at, .function = function);
    watch_end(&exposure->watched);
    tell(exposure, STEP_DETACH);
    exposure->freed = true;
}

static struct exposure *begin(struct win *win, void *base, MPI_Aint size)
{
    struct exposure *exposure = memory_new(1, sizeof *exposure);
    struct range range = {(intptr_t)base, (intptr_t)base + size};
    *exposure = (struct exposure){
        .interval.range = {range.start, range.start + larger(size, 1)},
        .watched = {range, touched, awaited},
        .pin = win->flavor == MPI_WIN_FLAVOR_SHARED ? NULL : guard_pin(range, "window memory"),
        .win = win,
        .made_at = call_site()};
    intervals_add(&win->exposures, &exposure->interval);
    guard_handle_release(exposure->pin, released, exposure);
    watch_begin(&exposure->watched);
    return exposure;
}

void exposure_begin(struct win *win, void *base, MPI_Aint size)
{
    begin(win, base, size);
}

void exposure_share(struct win *win)
{
    for (int rank = 0; rank < win->comm->size; rank++) {
        const struct win_part *part = win_part(win, rank);
        if (part->bytes > 0)
            begin(win, link_heap()->base + part->address, part->bytes)->owner = rank;
    }
}

static void end(struct exposure *exposure)
{
    if (!exposure->freed)
        watch_end(&exposure->watched);
    guard_return(exposure->pin);
    intervals_remove(&exposure->win->exposures, &exposure->interval);
    free(exposure);
}

void exposure_end_all(struct win *win)
{
    while (win->exposures.root)
        end(exposure_of(win->exposures.root));
}

void exposure_check_alive(const struct win *win)
{
    if (win->exposures.root)
        guard_is_alive(exposure_of(win->exposures.root)->pin);
}

struct exposure_search {
    struct range range;
    struct exposure *found;
};

static bool until_overlap(void *context, struct interval *interval)
{
    struct exposure_search *search = context;
    search->found = exposure_of(interval);
    return is_empty(search->found) || search->found->freed;
}

static bool until_same_start(void *context, struct interval *interval)
{
    struct exposure_search *search = context;
    search->found = exposure_of(interval);
    return interval->range.start != search->range.start;
}

int exposure_attach(struct win *win, void *base, MPI_Aint size)
{
    struct exposure_search search = {{(intptr_t)base, (intptr_t)base + size}};
    if (size > 0 && !intervals_visit(&win->exposures, search.range, until_overlap, &search))
        return call_fault_with(RULE_RMA_ATTACHED_TWICE, .attached = search.found->made_at);
    tell(begin(win, base, size), STEP_ATTACH);
    return MPI_SUCCESS;
}

int exposure_detach(struct win *win, const void *base)
{
    struct exposure_search search = {{(intptr_t)base, (intptr_t)base + 1}};
    if (intervals_visit(&win->exposures, search.range, until_same_start, &search))
        return call_fault(RULE_RMA_DETACH_UNKNOWN);
    tell(search.found, STEP_DETACH);
    end(search.found);
    return MPI_SUCCESS;
}
