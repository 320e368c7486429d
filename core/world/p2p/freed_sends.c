#include "core/world/p2p/freed_sends.h"

#include "core/world/access/access.h"
#include "core/world/engine/operation.h"
#include "core/world/engine/subjects.h"
#include "core/world/p2p/message.h"

struct freed_send {
    gint64 key;
    const struct site *started_at, *freed_at;
    struct period *delivery; /* held; it ends when the receiver has the message */
    uint64_t serial;
    gint64 route;
    bool is_rough; /* it was received before anybody kept track */
};

/* The observer's slot of a nonblocking send, and of its receive, holds their delivery. */
struct freed_sends {
    struct observer observer;
    GHashTable *by_key;
    GHashTable *completed; /* by route: the serial of the latest send that was waited for */
};

static gint64 route_of(const struct world *world, const struct operation *send)
{
    return (gint64)send->thread->process->id * WORLD_PROCESS_LIMIT +
           message_destination(world, send)->id;
}

static struct period **delivery_of(const struct observer *observer,
                                   const struct operation *operation)
{
    return (struct period **)&OBSERVER_SLOT(observer, operation);
}

static void arrive(struct observer *observer, const struct operation *receive)
{
    struct period **delivery = delivery_of(observer, receive);
    if (*delivery)
        (*delivery)->end = causality_mark(observer->world, receive->thread->process);
    g_clear_pointer(delivery, g_rc_box_release);
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    if (send->blocking || receive->mode == RECEIVE_PROBE)
        return;
    *delivery_of(observer, receive) = period_join(delivery_of(observer, send));
    if (receive->abandoned)
        arrive(observer, receive);
}

static void finished(struct observer *observer, const struct thread *thread,
                     const struct operation *operation)
{
    if (operation->class->kind == OPERATION_RECEIVE)
        arrive(observer, operation);
    else if (operation->class->kind == OPERATION_SEND && operation->mode != SEND_BUFFERED)
        g_hash_table_insert(CONTAINER_OF(observer, struct freed_sends, observer)->completed,
                            GSIZE_TO_POINTER(route_of(observer->world, operation)),
                            GSIZE_TO_POINTER(operation->serial));
}

static void retired(struct observer *observer, const struct operation *operation)
{
    g_clear_pointer(delivery_of(observer, operation), g_rc_box_release);
}

static void freed_send_free(void *pointer)
{
    struct freed_send *freed = pointer;
    g_rc_box_release(freed->delivery);
    g_free(freed);
}

static struct freed_sends *start(struct world *world)
{
    if (world->freed_sends)
        return world->freed_sends;
    causality_start(world);
    struct freed_sends *sends = world->freed_sends = g_new0(struct freed_sends, 1);
    sends->observer =
        (struct observer){.matched = matched, .finished = finished, .retired = retired};
    sends->by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, freed_send_free);
    sends->completed = g_hash_table_new(NULL, NULL);
    world_add_observer(world, &sends->observer);
    return sends;
}

/* For a send that was matched before the observer came. Its receive is known only if no other
 * looks like it. False if that is over, or in doubt. */
static bool catch_up(const struct world *world, struct observer *observer,
                     const struct operation *send)
{
    const struct operation *receive = NULL;
    int found = 0;
    for (const struct operation *each = world->operations; each; each = each->next) {
        if (each->class->kind == OPERATION_RECEIVE && each->slot != 0 &&
            (each == send->receiver ||
             (each->mailbox == send->mailbox && each->result.tag == send->tag &&
              each->result.sender.process == send->thread->process->id &&
              each->result.sender.site == send->site_id))) {
            receive = each;
            found++;
        }
    }
    if (found != 1 || *delivery_of(observer, receive))
        return false;
    matched(observer, send, receive);
    return true;
}

static bool begin(struct world *world, struct thread *thread, const struct entry *entry, gint64 key)
{
    const struct operation *send = operation_in_slot(thread->process, entry->slot);
    if (!send || send->class->kind != OPERATION_SEND)
        return false;
    if (send->result.flags & COMPLETION_CANCELLED)
        return true;
    struct freed_sends *sends = start(world);
    struct period **delivery = delivery_of(&sends->observer, send);
    struct freed_send *freed = g_new(struct freed_send, 1);
    *freed = (struct freed_send){key, send->site, process_site(thread->process, entry->site),
                                 .serial = send->serial, .route = route_of(world, send)};
    freed->is_rough = send->matched && !*delivery && !catch_up(world, &sends->observer, send);
    freed->delivery = period_join(delivery);
    g_hash_table_add(sends->by_key, freed);
    return true;
}

static bool is_followed(const struct world *world, const struct freed_send *freed)
{
    const void *serial =
        g_hash_table_lookup(world->freed_sends->completed, GSIZE_TO_POINTER(freed->route));
    return GPOINTER_TO_SIZE(serial) > freed->serial;
}

static void judge(const struct world *world, const struct process *process,
                  const struct freed_send *freed, const struct entry *entry)
{
    static const char *const WORDS[FREED_SEND_EVENTS][2] = {
        [FREED_SEND_WRITTEN] = {"written", "here"},
        [FREED_SEND_CHANGED] = {"changed", "before this call"},
        [FREED_SEND_RELEASED] = {"released", "here"},
        [FREED_SEND_OUT_OF_SCOPE] = {"lost", "before this, when its function returned"},
    };
    bool is_noticed_later = entry->freed_send.event == FREED_SEND_CHANGED ||
                            entry->freed_send.event == FREED_SEND_OUT_OF_SCOPE;
    bool is_known = is_noticed_later
                        ? causality_some_thread_knows(world, process, freed->delivery->end)
                        : causality_knows(world, process, freed->delivery->end);
    if (freed->is_rough ? freed->serial <= process->heard : is_known)
        return;
    const char *const *words = WORDS[entry->freed_send.event];
    struct location locations[] = {process_location(process, process_site(process, entry->site)),
                                   labelled(location_of_earlier(process, freed->started_at),
                                            LABEL(RULE_FREED_REQUEST_BUFFER_USED, owned)),
                                   labelled(location_of_earlier(process, freed->freed_at),
                                            LABEL(RULE_FREED_REQUEST_BUFFER_USED, freed))};
    if (!words[0])
        finding_gap(world->setup.findings, &locations[1],
                    "the buffer of this freed request was not checked until its message was known "
                    "to be received");
    else if (freed->delivery->end.tick != 0 && message_hears_outside_mpi(world, process))
        finding_gap(world->setup.findings, &locations[0],
                    "whether this reuse of a freed request's buffer always follows the receive was "
                    "not settled: only memory or a file could order them");
    else if (entry->freed_send.event == FREED_SEND_RELEASED && is_followed(world, freed))
        finding_gap(world->setup.findings, &locations[0],
                    "the buffer of a freed request is released once a later send to that rank is "
                    "complete, which is safe only if the library reads buffers in order");
    else
        world_report(world, FINDING(RULE_FREED_REQUEST_BUFFER_USED, locations, COUNT_OF(locations),
                                    .owner = freed->started_at ? freed->started_at->call : "a send",
                                    .action = words[0], .when = words[1]));
}

bool freed_sends_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    gint64 key = (gint64)entry->freed_send.ticket * WORLD_PROCESS_LIMIT + thread->process->id;
    if (entry->freed_send.event >= FREED_SEND_EVENTS ||
        entry->flags & (ENTRY_THEN_WAIT | ENTRY_THEN_FINISH))
        return false;
    if (entry->freed_send.event == FREED_SEND_BEGINS)
        return begin(world, thread, entry, key);
    const struct freed_send *freed =
        world->freed_sends ? g_hash_table_lookup(world->freed_sends->by_key, &key) : NULL;
    if (freed) {
        judge(world, thread->process, freed, entry);
        g_hash_table_remove(world->freed_sends->by_key, &key);
    }
    return true;
}

void freed_sends_destroy(struct world *world)
{
    g_autofree struct freed_sends *sends = g_steal_pointer(&world->freed_sends);
    if (!sends)
        return;
    g_hash_table_unref(sends->by_key);
    g_hash_table_unref(sends->completed);
}
