#include "tools/record/library/force.h"

#include "tools/record/library/allocate.h"
#include "tools/record/library/directives.h"
#include "tools/record/library/operation.h"
#include "tools/record/library/substitute.h"

/* The highest tag that every library has. */
enum { UNUSED_TAG = 32767, UNDEFINED = -32766 };

static struct directive *directive_for(const struct shape *shape, enum counter counter,
                                       enum action action)
{
    return directives_find(journal_next_name(shape->call, counter), action);
}

static void mark(struct directive *directive, enum progress progress)
{
    for (; directive; directive = directives_next(directive))
        directive->progress = progress;
}

static void set_int(const struct shape *shape, word *arguments, enum parameter_role role, int value)
{
    arguments[shape->positions[role]] = value;
}

static void set_output(const struct shape *shape, word *arguments, enum parameter_role role,
                       int value)
{
    int *output = pointer_argument(shape, arguments, role);
    if (output)
        *output = value;
}

/* Whether the poll is to find nothing this time. The library still gets to make progress. */
static bool misses(struct directive *directive)
{
    if (!directive || directive->misses == 0)
        return false;
    directive->misses--;
    if (directive->value == DIRECTIVE_NO_VALUE)
        directive->progress = PROGRESS_FORCED;
    vendor_has_message(vendor.any_source, UNUSED_TAG, vendor.comm_world);
    return true;
}

/* Once its misses are over, a poll that never found anything is left to the library. */
static struct directive *with_value(struct directive *directive)
{
    return directive && directive->value != DIRECTIVE_NO_VALUE ? directive : NULL;
}

static bool has_found(const struct shape *shape, const word *arguments)
{
    const int *flag = pointer_argument(shape, arguments, ROLE_FLAG);
    return !flag || *flag;
}

/* A handler changes the arguments, so each try gets a copy. */
static int repeat_until_found(const struct shape *shape, const word *arguments, handler *handle)
{
    for (;;) {
        word copy[MOST_ARGUMENTS];
        memcpy(copy, arguments, (shape->argument_count + 1) * sizeof *copy);
        int error = handle(shape, copy);
        if (error || has_found(shape, copy))
            return error;
        await_turn();
    }
}

/* A run that has gone another way may have come to another call by that count. */
static struct directive *source_directive(const struct shape *shape, const word *arguments)
{
    struct directive *directive = directive_for(shape, COUNTER_RECEIVES, ACTION_SOURCE);
    int source = int_argument(shape, arguments, ROLE_SOURCE);
    return !with_value(directive) || source == vendor.any_source || source == directive->value
               ? directive
               : NULL;
}

static int force_transfer(const struct shape *shape, word *arguments, handler *handle)
{
    struct directive *source = NULL, *unbuffered = NULL, *synchronised = NULL;
    if (has_peer(shape, arguments, ROLE_SOURCE)) {
        if ((source = source_directive(shape, arguments)))
            set_int(shape, arguments, ROLE_SOURCE, source->value);
        else if ((source = directive_for(shape, COUNTER_RECEIVES, ACTION_WIN_CANCEL)))
            set_int(shape, arguments, ROLE_TAG, UNUSED_TAG);
    }
    if (has_peer(shape, arguments, ROLE_DEST) && substitute_can_unbuffer(shape))
        mark(unbuffered = directive_for(shape, COUNTER_SENDS, ACTION_UNBUFFERED), PROGRESS_FORCED);
    if (plan->synchronises && shape->traits & TRAIT_COLLECTIVE && handle == intercept_blocking) {
        synchronised = directive_for(shape, COUNTER_COLLECTIVES, ACTION_SYNCHRONISE);
        mark(synchronised, PROGRESS_FORCED);
        substitute_barrier(arguments[shape->positions[ROLE_COMM]], synchronised);
    }

    mark(source, PROGRESS_AWAITED);
    bool is_probe = shape->call == RECORDED_PROBE || shape->call == RECORDED_MPROBE;
    if (is_probe && plan->yields && has_peer(shape, arguments, ROLE_SOURCE))
        while (!call_has_message(shape, arguments))
            await_turn();
    struct shape copy = *shape;
    substitute(&copy, unbuffered);
    int error = handle(&copy, arguments);
    mark(source, PROGRESS_FORCED);
    return error;
}

/* A probe, a test for all, or a test of a window. */
static int force_flag(const struct shape *shape, word *arguments, handler *handle,
                      struct directive *directive)
{
    if (misses(directive)) {
        set_output(shape, arguments, ROLE_FLAG, false);
        return 0;
    }
    if (!with_value(directive))
        return handle(shape, arguments);
    if (directive->action == ACTION_SOURCE)
        set_int(shape, arguments, ROLE_SOURCE, directive->value);
    mark(directive, PROGRESS_AWAITED);
    int error = repeat_until_found(shape, arguments, handle);
    mark(directive, PROGRESS_FORCED);
    return error;
}

static int count_in_state(const struct shape *shape, const word *arguments,
                          enum request_state state)
{
    int count = 0;
    for (int i = request_count(shape, arguments); i-- > 0;)
        count += request_state_of(request_argument(shape, arguments, i)) == state;
    return count;
}

/* A wait in the library's own loop would not yield. */
static void await_pending(const struct shape *shape, const word *arguments, bool all)
{
    int count = request_count(shape, arguments), wanted = 1;
    if (all)
        wanted = count_in_state(shape, arguments, REQUEST_PENDING);
    for (int complete = 0; complete < wanted; complete < wanted ? await_turn() : (void)0) {
        complete = 0;
        for (int i = 0; i < count; i++) {
            word request = request_argument(shape, arguments, i);
            complete += request_state_of(request) == REQUEST_PENDING &&
                        vendor_is_complete(request, &(struct status){0});
        }
    }
}

/* If the chosen sender of a receive never sends, the hang is not the program's. */
static void await_chosen_senders(const struct shape *shape, const word *arguments)
{
    for (int i = 0; i < request_count(shape, arguments); i++) {
        word request = request_argument(shape, arguments, i);
        const struct recorded_operation *operation = handle_operation(handle_find(request));
        struct directive *directive =
            operation && operation->receives && request_state_of(request) == REQUEST_PENDING
                ? directives_find(operation->name, ACTION_SOURCE)
                : NULL;
        if (!directive || directive->progress != PROGRESS_FORCED)
            continue;
        mark(directive, PROGRESS_AWAITED);
        await_request(request);
        mark(directive, PROGRESS_FORCED);
    }
}

static void put_handle(void *handles, int index, word handle)
{
    memcpy((char *)handles + (size_t)index * vendor.handle_bytes, &handle, vendor.handle_bytes);
}

/* Makes the call with null requests in place of the pending ones that are not `chosen`. */
static int call_with_chosen(const struct shape *shape, word *arguments, handler *handle,
                            struct directive *chosen)
{
    int count = request_count(shape, arguments);
    void *requests = pointer_argument(shape, arguments, ROLE_REQUEST);
    void *shown = allocated(calloc((size_t)count, vendor.handle_bytes));
    bool *is_hidden = allocated(calloc((size_t)count, sizeof *is_hidden));
    struct directive *next = chosen;
    mark(chosen, PROGRESS_AWAITED);
    for (int i = 0, position = 0; i < count; i++) {
        word request = vendor_handle_at(requests, i);
        is_hidden[i] = request_state_of(request) == REQUEST_PENDING;
        if (is_hidden[i] && next && next->value == position++) {
            is_hidden[i] = false;
            next = directives_next(next);
            await_request(request);
        }
        put_handle(shown, i, is_hidden[i] ? vendor.request_null : request);
    }
    bool is_possible = !next;
    if (is_possible)
        arguments[shape->positions[ROLE_REQUEST]] = (word)shown;
    int error = handle(shape, arguments);
    for (int i = 0; is_possible && i < count; i++)
        if (!is_hidden[i])
            put_handle(requests, i, vendor_handle_at(shown, i));
    mark(chosen, is_possible ? PROGRESS_FORCED : PROGRESS_UNREACHED);
    free(is_hidden);
    free(shown);
    return error;
}

static int force_completion(const struct shape *shape, word *arguments, handler *handle)
{
    bool has_instant = count_in_state(shape, arguments, REQUEST_INSTANT) > 0;
    if (count_in_state(shape, arguments, REQUEST_PENDING) == 0 ||
        (has_instant && handle == intercept_complete_any))
        return handle(shape, arguments);
    bool polls = shape->traits & TRAIT_POLLS;
    struct directive *directive = directive_for(shape, COUNTER_WAITS, ACTION_REQUEST);
    if (handle == intercept_complete_all && polls)
        return force_flag(shape, arguments, handle, directive);

    if (misses(directive)) {
        if (has_instant)
            return call_with_chosen(shape, arguments, handle, NULL);
        set_output(shape, arguments, ROLE_FLAG, false);
        set_output(shape, arguments, ROLE_OUTCOUNT, 0);
        if (handle == intercept_complete_any)
            set_output(shape, arguments, ROLE_INDEX, UNDEFINED);
        return 0;
    }
    if (with_value(directive))
        return call_with_chosen(shape, arguments, handle, directive);
    if (!polls && (handle == intercept_complete_all || request_count(shape, arguments) == 1))
        await_chosen_senders(shape, arguments);
    if (plan->yields && !polls && (!has_instant || handle == intercept_complete_all))
        await_pending(shape, arguments, handle == intercept_complete_all);
    return handle(shape, arguments);
}

static void force_cancel(const struct shape *shape, const word *arguments)
{
    if (request_count(shape, arguments) == 0)
        return;
    word request = request_argument(shape, arguments, 0);
    const struct recorded_operation *operation = handle_operation(handle_find(request));
    struct directive *directive = operation && operation->receives && operation->is_active
                                      ? directives_find(operation->name, ACTION_LOSE_CANCEL)
                                      : NULL;
    if (!directive)
        return;
    mark(directive, PROGRESS_AWAITED);
    await_request(request);
    mark(directive, PROGRESS_FORCED);
}

static int dispatch(const struct shape *shape, word *arguments, handler *handle)
{
    if (handle == intercept_blocking || handle == intercept_nonblocking)
        return force_transfer(shape, arguments, handle);
    if (handle == intercept_probe && has_peer(shape, arguments, ROLE_SOURCE))
        return force_flag(shape, arguments, handle, source_directive(shape, arguments));
    if (handle == intercept_test_window)
        return force_flag(shape, arguments, handle,
                          directive_for(shape, COUNTER_WAITS, ACTION_REQUEST));
    if (handle == intercept_complete_all || handle == intercept_complete_any ||
        handle == intercept_complete_some)
        return force_completion(shape, arguments, handle);
    if (handle == intercept_cancel)
        force_cancel(shape, arguments);
    if (handle == intercept_finalize)
        substitute_finish();
    return handle(shape, arguments);
}

int force(const struct shape *shape, word *arguments, handler *handle)
{
    plan->is_waiting = true;
    int error = dispatch(shape, arguments, handle);
    const int *count = pointer_argument(shape, arguments, ROLE_OUTCOUNT);
    if (error || (has_found(shape, arguments) && !(count && *count == 0))) {
        plan->moved_at = plan_clock();
        plan->is_waiting = handle == intercept_finalize;
    } else {
        await_turn();
    }
    return error;
}
