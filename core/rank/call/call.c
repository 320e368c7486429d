#include "core/rank/call/call.h"

#include "core/rank/buffers/watch.h"
#include "core/rank/call/site.h"
#include "core/rank/call/subject.h"
#include "core/rank/call/threads.h"
#include "core/rank/collective/op.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/compute.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/process/timers.h"
#include "core/rank/startup/startup.h"
#include "core/rank/transport/link.h"

#include <string.h>
#include <sys/single_threaded.h>

static THREAD_LOCAL struct call *current;

int call_begin(struct call *call, const struct call_info *info, const void *caller)
{
    *call = (struct call){.info = info, .caller = caller, .outer = current};
    if (!current && python_is_loaded && caller)
        python_note_line();
    if (!current)
        link_lock();
    current = call;
    startup_finish();
    if (timers_are_armed && !call->outer)
        timers_hold();
    if (watch_is_on)
        watch_flush();
    if (!__libc_single_threaded && !call->outer)
        threads_enter(call);
    if (compute_blocks)
        compute_charge_blocks();
    if (call->outer && info->flags & CALL_COMMUNICATES && op_is_running())
        call_fault(RULE_COMMUNICATION_IN_OP);
    return lifecycle_admit(call);
}

void call_begin_aside(struct call *call, const void *caller)
{
    static const struct call_info no_call = {""};
    *call = (struct call){.info = &no_call, .caller = caller};
    link_lock();
    current = call;
}

int call_end(struct call *call, int error)
{
    if (error != MPI_SUCCESS && !(call->info->flags & CALL_NO_HANDLER))
        error = errhandler_raise(call->error_target, error);
    if (call->error_target)
        object_release(call->error_target);
    if (call->has_extra_threads)
        threads_leave(call);
    current = call->outer;
    if (!current)
        link_unlock();
    if (timers_are_armed && !current && *call->info->name)
        timers_end_call();
    return error;
}

void call_blame(struct object *object)
{
    struct object *before = current->error_target;
    if (object)
        object_retain(object);
    current->error_target = object;
    if (before)
        object_release(before);
    else if (current->has_extra_threads && current->info->flags & CALL_COLLECTIVE)
        threads_check_collective(current);
}

struct call *call_current(void)
{
    return current;
}

site_id call_site(void)
{
    if (!current)
        return 0;
    if (current->site != 0)
        return current->site;
    if (python_is_loaded && current->caller && !*current->info->name)
        python_note_line_if_running();
    return current->site = site_of_call(current);
}

/* A counter would make each round of an endless loop differ from the last: see fingerprint.h. */
call_id call_identify(void)
{
    if (!current || !link_settings()->shown || !*current->info->name)
        return 0;
    if (current->id == 0)
        current->id = link_position() % INT32_MAX + 1;
    return current->id;
}

struct place place_here(site_id site)
{
    return (struct place){link_identity()->process, site};
}

int fault_report(const struct fault *fault)
{
    struct entry entry = link_entry(ENTRY_FINDING);
    entry.finding.rule = fault->rule;
    entry.finding.count = fault->count;
    rule_site sites[FINDING_PLACES] = {0};
    memcpy(sites, fault->sites, fault->sites_bytes);
    if (sites[0] == 0 && call_current())
        sites[0] = site_in_call(call_site(), call_identify());
    const struct call_message *message = current ? current->message : NULL;
    for (int i = 0; i < FINDING_PLACES; i++) {
        if (message && sites[i] == message->site)
            sites[i] = site_in_call(message->site, message->call);
        if (sites[i] & SITE_HAS_CALL) {
            entry.finding.calls[i] = (call_id)((sites[i] & ~SITE_HAS_CALL) >> 32);
            sites[i] = (site_id)sites[i];
        }
        int32_t other = (int32_t)(sites[i] >> 32);
        entry.finding.places[i] =
            other ? (struct place){other - 1, (site_id)sites[i]} : place_here((site_id)sites[i]);
    }
    if (sites[0] == entry.finding.places[0].site)
        entry.finding.subject = subject_at((site_id)sites[0]);
    entry.payload = link_payload_of_words(fault->arguments);
    link_write(&entry);
    return rule_error_class(fault->rule);
}

void call_unsupported(const char *what)
{
    struct entry entry = {.type = ENTRY_STOP, .stop.cause = STOP_UNSUPPORTED};
    payload_from(link_heap(), &entry.payload, what, strlen(what));
    link_end(&entry);
}
