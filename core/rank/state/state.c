#include "core/rank/state/state.h"

#include "core/common/hash.h"
#include "core/rank/call/stack.h"
#include "core/rank/identity/chance.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/timers.h"
#include "core/rank/rma/win.h"
#include "core/rank/state/memory_hash.h"
#include "core/rank/state/wrappers.h"

#include <errno.h>
#include <sys/single_threaded.h>

enum { DEAD_STACK_BYTES = 1 << 14, COMPARED_WINDOW_BYTES = 1 << 16 };

struct windows {
    struct range ranges[MEMORY_HASH_EXCLUSIONS];
    size_t count;
    int64_t bytes;
};

static struct {
    uint64_t arguments; /* of the current call */
    uint64_t starts;
    uint64_t window_contents; /* when the last call ended */
    bool has_lasting_call, has_stored;
} state;

static bool add_exposure(void *data, struct interval *interval)
{
    struct windows *windows = data;
    if (windows->count == COUNT_OF(windows->ranges))
        return false;
    windows->ranges[windows->count++] = interval->range;
    windows->bytes += interval->range.end - interval->range.start;
    return true;
}

/* False if there are too many, or one is shared. */
static bool list_windows(struct windows *windows)
{
    windows->count = 0;
    windows->bytes = 0;
    uint32_t cursor = 0;
    for (const struct win *win; (win = (void *)object_next(OBJECT_WIN, &cursor));)
        if (win->flavor == MPI_WIN_FLAVOR_SHARED ||
            !intervals_visit(&win->exposures, (struct range){0, INTPTR_MAX}, add_exposure, windows))
            return false;
    return true;
}

/* Others write to a window only while its owner is in a call. 0 stands for too large a one. */
static uint64_t hash_window_contents(void)
{
    struct windows windows;
    if (!list_windows(&windows) || windows.bytes > COMPARED_WINDOW_BYTES)
        return 0;
    uint64_t hash = 1;
    for (size_t i = 0; i < windows.count && hash != 0; i++)
        hash = memory_hash_range(hash, windows.ranges[i]);
    return hash;
}

static uint64_t hash_epochs(uint64_t hash)
{
    uint32_t cursor = 0;
    for (const struct win *win; (win = (void *)object_next(OBJECT_WIN, &cursor));) {
        if (win->pending || win->posted)
            return 0;
        const int64_t fields[] = {win->object.handle, win->epoch,
                                  win->assertion,     win->null_locks,
                                  win->stored_at > 0, win->lock_after_fence > 0,
                                  win->kept != NULL,  win->first_transfer_at > 0,
                                  win->unflushed,     win->error};
        hash = XXH3_64bits_withSeed(fields, sizeof fields, hash);
        uint64_t targets = 0;
        for (const struct target *target = win->targets; target; target = target->hh.next) {
            if (target->pending || target->unflushed || target->kept)
                return 0;
            targets += hash_mix(1, (uint64_t)target->rank);
        }
        hash = hash_mix(hash, targets);
    }
    return hash;
}

static uint64_t hash_requests(uint64_t hash)
{
    uint32_t cursor = 0;
    for (const struct request *request; (request = (void *)object_next(OBJECT_REQUEST, &cursor));) {
        if (!request->active)
            continue;
        if (request->origin.arguments == 0 || request->copies)
            return 0;
        const uint64_t fields[] = {request->object.handle, request->origin.arguments,
                                   state.starts - request->origin.serial};
        hash = XXH3_64bits_withSeed(fields, sizeof fields, hash);
    }
    return hash;
}

static uint64_t floating_point_modes(void)
{
#ifdef __aarch64__
    uint64_t control, status;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status));
    return control << 32 | status;
#else
    return __builtin_ia32_stmxcsr();
#endif
}

static uint64_t hash_state(const void *caller, const struct windows *windows)
{
    uint64_t hash = hash_mix(hash_mix(state.arguments, floating_point_modes()),
                             hash_mix(clock_readings(), chance_draws()));
    if (timers_are_armed)
        return 0;
    if (!(hash = hash_epochs(hash)) || !(hash = hash_requests(hash)))
        return 0;
    struct stack stack;
    stack_capture_up_to(&stack, caller, 0);
    if (!stack.bottom)
        return 0;
    hash = XXH3_64bits_withSeed(stack.registers, sizeof stack.registers, hash);
    return memory_hash_process(hash_mix(hash, (uintptr_t)caller), stack.bottom, windows->ranges,
                               windows->count);
}

static void tell(const void *caller)
{
    struct windows windows;
    struct entry entry = link_entry(ENTRY_STATE);
    entry.state.hash = list_windows(&windows) ? hash_state(caller, &windows) : 0;
    entry.state.is_last = memory_hash_is_spent();
    entry.state.has_lasting_call = state.has_lasting_call;
    entry.state.has_stored = state.has_stored;
    entry.payload = link_payload_from(windows.ranges, windows.count * sizeof *windows.ranges);
    link_write(&entry);
    state.has_lasting_call = state.has_stored = false;
}

/* A director, and the pictures of a run, take each entry for a step of the program. */
static bool is_possible(void)
{
    return __libc_single_threaded && !memory_hash_has_given_up() && !link_settings()->directed &&
           !link_settings()->shown;
}

void state_enter(enum state_role role, const void *caller, const uintptr_t *arguments, size_t count)
{
    if (!is_possible())
        return;
    int program_errno = errno;
    const struct call *call = call_current();
    if (call->outer && role != STATE_QUERY) {
        role = STATE_LASTING;
    } else if (!call->outer && object_count(OBJECT_WIN) > 0) {
        uint64_t contents = hash_window_contents();
        state.has_stored |= contents == 0 || contents != state.window_contents;
    }
    if (role != STATE_QUERY)
        state.arguments =
            XXH3_64bits_withSeed(arguments, count * sizeof *arguments, (uintptr_t)call->info);
    state.has_lasting_call |= role == STATE_LASTING;
    errno = program_errno;
    if (role == STATE_WAIT)
        tell(caller);
    errno = program_errno;
}

__attribute__((noinline)) static void note_window_contents(void)
{
    int program_errno = errno;
    state.window_contents = hash_window_contents();
    errno = program_errno;
}

/* The frames that the program makes next have gaps, in which the library's leavings would show. */
__attribute__((noinline, no_sanitize("address"))) static int clear_dead_stack(int result)
{
    char dead[DEAD_STACK_BYTES];
    explicit_bzero(dead, sizeof dead);
    return result;
}

int state_leave(int result)
{
    if (!is_possible() || call_current())
        return result;
    if (object_count(OBJECT_WIN) > 0)
        note_window_contents();
    return memory_hash_is_main_stack(__builtin_frame_address(0)) ? clear_dead_stack(result)
                                                                 : result;
}

bool mpisim_state_is_hashed(void)
{
    return state_is_wanted();
}

struct request_origin state_note_start(bool blocking)
{
    return (struct request_origin){state.arguments, state.starts += !blocking};
}
