#include "tools/record/library/operation.h"

#include "tools/record/library/allocate.h"
#include "tools/record/library/journal.h"

#include <stdlib.h>

#define HASH_FUNCTION(key, length, hash) ((hash) = hash_request(key))
#include <uthash.h>
#include <utlist.h>

enum { RECENT_LISTINGS = 4096 };

struct handle_entry {
    struct request_handle handle;
    UT_hash_handle hh;
};

/* Libraries use their handles again and again, so none is ever removed. */
static struct handle_entry *listings;
static struct recorded_operation *spare_operations;

static unsigned hash_request(const void *request)
{
    return (unsigned)(*(const uint64_t *)request * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

__attribute__((noinline)) static struct handle_entry *look_up(word request)
{
    struct handle_entry *listing;
    HASH_FIND(hh, listings, &request, sizeof request, listing);
    return listing;
}

/* A wait for any looks up all its requests each time, so the latest are kept at hand. */
struct request_handle *handle_find(word request)
{
    static struct handle_entry *recent[RECENT_LISTINGS];
    struct handle_entry **listing = &recent[hash_request(&request) % RECENT_LISTINGS];
    if (!*listing || (*listing)->handle.request != request)
        *listing = look_up(request);
    return *listing ? &(*listing)->handle : NULL;
}

/* Files the operation under the request that the variable holds. */
static void keep(struct recorded_operation *operation, const void *variable)
{
    word request = vendor_handle_at(variable, 0);
    struct request_handle *handle = handle_find(request);
    if (!handle) {
        struct handle_entry *listing = allocated(calloc(1, sizeof *listing));
        handle = &listing->handle;
        handle->request = request;
        HASH_ADD(hh, listings, handle.request, sizeof request, listing);
    }
    operation->variable = variable;
    DL_APPEND(handle->operations, operation);
    if (operation->match)
        match_watcher_add(&handle->watch, request, operation->match);
}

static void forget_oldest(struct request_handle *handle)
{
    struct recorded_operation *operation = handle->operations;
    DL_DELETE(handle->operations, operation);
    LL_PREPEND(spare_operations, operation);
}

/* It is filled in where it stays: a copy would stall as a wide name does (journal.h). */
static struct recorded_operation *operation_new(const struct shape *shape, const word *arguments)
{
    struct recorded_operation *operation =
        spare_operations ? spare_operations : allocated(calloc(1, sizeof *operation));
    spare_operations = operation->next;
    *operation = (struct recorded_operation){.traits = shape->traits};
    operation->sends = has_peer(shape, arguments, ROLE_DEST);
    operation->receives = has_peer(shape, arguments, ROLE_SOURCE);
    operation->is_wildcard =
        operation->receives && int_argument(shape, arguments, ROLE_SOURCE) == vendor.any_source;
    return operation;
}

/* Whether a send was buffered or a collective synchronised shows only if the rank hangs in it. */
static void begin(struct recorded_operation *operation, enum recorded_call call)
{
    bool is_collective = operation->traits & TRAIT_COLLECTIVE;
    operation->is_active = true;
    operation->is_instant = operation->traits & TRAIT_INSTANT ||
                            !(is_collective || operation->sends || operation->receives);
    if (is_collective)
        operation->unended =
            journal_add_tentative(journal_name(call, COUNTER_COLLECTIVES), NOTE_IN_COLLECTIVE);
    if (operation->sends)
        operation->name = journal_name(call, COUNTER_SENDS);
    if (operation->sends && operation->traits & TRAIT_MAY_BUFFER)
        operation->unended = journal_add_tentative(operation->name, NOTE_SENDING);
    if (operation->receives)
        operation->name = journal_name(call, COUNTER_RECEIVES);
    if (operation->is_wildcard)
        operation->match = journal_add(operation->name, NOTE_BLANK, 0);
}

/* Without a status, the source and the fate of a cancel stay unknown. */
static void end(struct recorded_operation *operation, const void *status)
{
    journal_erase(operation->unended);
    bool was_cancelled = status && operation->is_cancelled && vendor_is_cancelled(status);
    if (status && operation->is_cancelled) {
        enum recorded_call call = operation->name.call;
        bool is_second = operation->sends && (call == RECORDED_START || call == RECORDED_STARTALL);
        journal_add(operation->name, was_cancelled ? NOTE_CANCELLED : NOTE_NOT_CANCELLED,
                    is_second);
    }
    if (status && operation->match && !was_cancelled && vendor_source(status) >= 0)
        journal_change(operation->match, NOTE_MATCHED, vendor_source(status));
    operation->unended = operation->match = NULL;
    operation->is_cancelled = false;
    operation->is_instant = true;
}

void handle_complete(struct request_handle *handle, const void *status, bool only_peeks)
{
    struct recorded_operation *operation = handle_operation(handle);
    if (!operation)
        return;
    match_watcher_remove(&handle->watch);
    end(operation, status);
    if (only_peeks)
        return;
    operation->is_active = false;
    if (!operation->is_persistent)
        forget_oldest(handle);
}

static void await_message(const struct shape *shape, const word *arguments)
{
    while (match_watcher_count() > 0 && !call_has_message(shape, arguments))
        match_watcher_idle();
}

int intercept_blocking(const struct shape *shape, word *arguments)
{
    struct recorded_operation *operation = operation_new(shape, arguments);
    struct status spare;
    const void *status = operation->is_wildcard ? demand_status(shape, arguments, &spare) : NULL;
    begin(operation, shape->call);
    if (operation->receives && !shape->positions[ROLE_DEST])
        await_message(shape, arguments);
    if (operation->receives || shape->traits & TRAIT_COLLECTIVE)
        match_watcher_check_next();
    int error = invoke(shape, arguments);
    end(operation, !error || vendor_is_truncation(error) ? status : NULL);
    LL_PREPEND(spare_operations, operation);
    return error;
}

int intercept_nonblocking(const struct shape *shape, word *arguments)
{
    int error = invoke(shape, arguments);
    if (error)
        return error;
    struct recorded_operation *operation = operation_new(shape, arguments);
    void *variable = pointer_argument(shape, arguments, ROLE_REQUEST);
    begin(operation, shape->call);
    if (operation->is_instant)
        vendor_make_distinct(variable);
    keep(operation, variable);
    return error;
}

int intercept_persistent(const struct shape *shape, word *arguments)
{
    int error = invoke(shape, arguments);
    if (error)
        return error;
    struct recorded_operation *operation = operation_new(shape, arguments);
    operation->is_persistent = true;
    keep(operation, pointer_argument(shape, arguments, ROLE_REQUEST));
    return error;
}

int intercept_probe(const struct shape *shape, word *arguments)
{
    struct status spare;
    const void *status = demand_status(shape, arguments, &spare);
    int error = invoke(shape, arguments);
    if (error || !has_peer(shape, arguments, ROLE_SOURCE))
        return error;
    if (*(const int *)pointer_argument(shape, arguments, ROLE_FLAG))
        journal_add(journal_name(shape->call, COUNTER_RECEIVES), NOTE_MATCHED,
                    vendor_source(status));
    else
        journal_miss(shape->call, COUNTER_RECEIVES, NOTE_NOT_MATCHED);
    match_watcher_idle();
    return error;
}

/* A library may give a persistent request a new handle when it starts it. */
int intercept_start(const struct shape *shape, word *arguments)
{
    const void *requests = pointer_argument(shape, arguments, ROLE_REQUEST);
    int count = request_count(shape, arguments);
    struct recorded_operation *started = NULL, *operation, *next;
    for (int i = 0; i < count; i++) {
        struct request_handle *handle = handle_find(vendor_handle_at(requests, i));
        operation = handle_operation(handle);
        if (!operation || operation->is_active)
            continue;
        DL_DELETE(handle->operations, operation);
        DL_APPEND(started, operation);
        operation->variable = (const char *)requests + (size_t)i * vendor.handle_bytes;
        begin(operation, shape->call);
    }
    int error = invoke(shape, arguments);
    DL_FOREACH_SAFE (started, operation, next)
        keep(operation, operation->variable);
    return error;
}

static struct request_handle *handle_of(const struct shape *shape, const word *arguments)
{
    const void *variable = pointer_argument(shape, arguments, ROLE_REQUEST);
    return variable ? handle_find(vendor_handle_at(variable, 0)) : NULL;
}

/* Of operations that share the handle, the one that was given to this variable comes first. */
static void prefer(struct request_handle *handle, const void *variable)
{
    struct recorded_operation *operation;
    DL_SEARCH_SCALAR(handle->operations, operation, variable, variable);
    if (operation && operation != handle->operations) {
        DL_DELETE(handle->operations, operation);
        DL_PREPEND(handle->operations, operation);
    }
}

int intercept_cancel(const struct shape *shape, word *arguments)
{
    struct request_handle *handle = handle_of(shape, arguments);
    if (!handle)
        return invoke(shape, arguments);
    prefer(handle, pointer_argument(shape, arguments, ROLE_REQUEST));
    match_watcher_remove(&handle->watch);
    struct recorded_operation *operation = handle->operations;
    if (operation && operation->is_active && (operation->sends || operation->receives))
        operation->is_cancelled = true;
    return invoke(shape, arguments);
}

int intercept_free(const struct shape *shape, word *arguments)
{
    struct request_handle *handle = handle_of(shape, arguments);
    struct recorded_operation *operation = handle_operation(handle);
    if (operation) {
        struct status status;
        bool is_known =
            operation_needs_status(operation) && vendor_is_complete(handle->request, &status);
        match_watcher_remove(&handle->watch);
        end(operation, is_known ? &status : NULL);
        forget_oldest(handle);
    }
    return invoke(shape, arguments);
}
