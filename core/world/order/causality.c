#include "core/world/order/causality.h"

#include "core/world/collective/collective.h"
#include "core/world/engine/threads.h"
#include "core/world/p2p/matching.h"
#include "core/world/p2p/message.h"

#include <mpi.h>

/* Of a thread. */
struct knowledge {
    int strand;
    struct clock *clock; /* its own entry may lag behind `tick` */
    uint64_t tick;
    uint64_t covered; /* its latest tick before an older receive could be gone: see ready sends */
};

/* Any thread may have read a flag, so all are taken to know what it tells. */
struct process_knowledge {
    struct knowledge first;
    GPtrArray *further;  /* by thread; or NULL */
    int acting;          /* the thread */
    struct clock *flags; /* that it has not read */
    const struct thread *reader;
    uint32_t reader_steps;
    struct clock *read_flags;  /* for threads that are yet to act */
    struct clock *completions; /* that threads have made for each other */
};

/* What the members of one collective knew when they entered it. */
struct gathering {
    uint64_t serial;
    int size;
    int retired;
    int folded; /* in a scan, each stamp below this one includes all before it */
    struct clock *groups[2];
    struct clock *stamps[];
};

struct operation_clocks {
    struct clock *at_start;
    struct clock *to_learn;
    struct gathering *gathering;
    GList link; /* in its struct wildcards, if the data is set */
};

/* Nonblocking wildcard receives of one pattern that are matched but not retired, oldest first. */
struct wildcards {
    const struct mailbox *mailbox;
    int tag;
    GQueue receives;
};

struct causality {
    struct observer observer;
    GArray *processes; /* struct process_knowledge, by id */
    int further_threads;
    GHashTable *gatherings; /* by serial */
    GHashTable *wildcards;  /* a set */
};

static struct process_knowledge *process_knowledge(const struct world *world,
                                                   const struct process *process)
{
    GArray *processes = world->causality->processes;
    if ((guint)process->id >= processes->len)
        g_array_set_size(processes, world->processes->len);
    return &g_array_index(processes, struct process_knowledge, process->id);
}

static void knowledge_free(void *knowledge)
{
    clock_clear(&((struct knowledge *)knowledge)->clock);
    g_free(knowledge);
}

static struct knowledge *knowledge_at(const struct world *world, const struct process *process,
                                      int thread)
{
    struct process_knowledge *all = process_knowledge(world, process);
    all->first.strand = process->id;
    if (thread == 0 || !process->scheduling)
        return &all->first;
    if (!all->further)
        all->further = g_ptr_array_new_with_free_func(knowledge_free);
    while (all->further->len < (guint)thread) {
        struct knowledge *added = g_new0(struct knowledge, 1);
        added->strand = WORLD_PROCESS_LIMIT + world->causality->further_threads++;
        clock_join(&added->clock, all->read_flags);
        g_ptr_array_add(all->further, added);
    }
    return all->further->pdata[thread - 1];
}

static struct knowledge *knowledge_of(const struct world *world, const struct process *process)
{
    return knowledge_at(world, process, process_knowledge(world, process)->acting);
}

static struct knowledge *thread_knowledge(const struct world *world, const struct thread *thread)
{
    return knowledge_at(world, thread->process, thread->index);
}

struct process_tick causality_mark(const struct world *world, const struct process *process)
{
    struct knowledge *knowledge = knowledge_of(world, process);
    return (struct process_tick){process->id, knowledge->strand, ++knowledge->tick};
}

static bool knows(const struct knowledge *knowledge, struct process_tick moment)
{
    return moment.tick != 0 && (moment.strand == knowledge->strand ||
                                clock_get(knowledge->clock, moment.strand) >= moment.tick);
}

bool causality_knows(const struct world *world, const struct process *process,
                     struct process_tick moment)
{
    return knows(knowledge_of(world, process), moment);
}

bool causality_some_thread_knows(const struct world *world, const struct process *process,
                                 struct process_tick moment)
{
    for (guint thread = 0; thread < process->threads->len; thread++)
        if (knows(knowledge_at(world, process, (int)thread), moment))
            return true;
    return false;
}

static void publish(struct knowledge *knowledge, struct clock **clock)
{
    clock_raise(&knowledge->clock, knowledge->strand, knowledge->tick);
    clock_join(clock, knowledge->clock);
}

void causality_publish(const struct world *world, const struct process *process,
                       struct clock **clock)
{
    publish(knowledge_of(world, process), clock);
}

void causality_share_completion(const struct world *world, const struct process *process)
{
    if (!process->scheduling)
        return;
    struct knowledge *knowledge = knowledge_of(world, process);
    struct clock **completions = &process_knowledge(world, process)->completions;
    publish(knowledge, completions);
    clock_join(&knowledge->clock, *completions);
}

static void tell_every_thread(const struct process *process, struct process_knowledge *all,
                              struct clock *clock)
{
    clock_join(&all->first.clock, clock);
    if (process->scheduling)
        clock_join(&all->read_flags, clock);
    for (guint i = 0; all->further && i < all->further->len; i++)
        clock_join(&((struct knowledge *)all->further->pdata[i])->clock, clock);
}

void causality_set_flag(const struct world *world, const struct process *process,
                        struct clock *clock)
{
    struct process_knowledge *all = process_knowledge(world, process);
    if (all->reader && thread_steps(all->reader) == all->reader_steps)
        tell_every_thread(process, all, clock);
    else
        clock_join(&all->flags, clock);
}

void causality_read_flags(const struct world *world, const struct thread *thread)
{
    struct process_knowledge *all = process_knowledge(world, thread->process);
    tell_every_thread(thread->process, all, all->flags);
    clock_clear(&all->flags);
    all->reader = thread;
    all->reader_steps = thread_steps(thread) + 1; /* its wait is still to come */
}

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    if (process->scheduling && !threads_is_told_of(entry))
        process_knowledge(observer->world, process)->acting = (int)entry->thread;
}

static struct operation_clocks *note_of(const struct observer *observer,
                                        const struct operation *operation)
{
    void **note = &OBSERVER_SLOT(observer, operation);
    if (!*note)
        *note = g_new0(struct operation_clocks, 1);
    return *note;
}

void causality_deliver(const struct world *world, const struct operation *operation,
                       struct clock *clock)
{
    if (clock)
        clock_join(&note_of(&world->causality->observer, operation)->to_learn, clock);
}

static void gathering_free(void *pointer)
{
    struct gathering *gathering = pointer;
    for (int i = 0; i < gathering->size; i++)
        clock_clear(&gathering->stamps[i]);
    clock_clear(&gathering->groups[0]);
    clock_clear(&gathering->groups[1]);
    g_free(gathering);
}

static void enter_collective(struct causality *causality, const struct operation *operation)
{
    struct collective_view view = collective_view(operation);
    struct gathering *gathering = g_hash_table_lookup(causality->gatherings, &view.serial);
    if (!gathering) {
        gathering = g_malloc0(sizeof *gathering + view.size * sizeof(struct clock *));
        gathering->serial = view.serial;
        gathering->size = view.size;
        g_hash_table_insert(causality->gatherings, &gathering->serial, gathering);
    }
    note_of(&causality->observer, operation)->gathering = gathering;
    struct clock **stamp = &gathering->stamps[view.member];
    publish(thread_knowledge(causality->observer.world, operation->thread), stamp);
    clock_join(&gathering->groups[view.member >= view.first_size], *stamp);
}

static void leave_collective(struct gathering *gathering, struct collective_view view,
                             struct clock **clock)
{
    struct members needed = order_needed(view.need, collective_seat(&view));
    for (int i = 0; i < view.source_count; i++)
        clock_join(clock, gathering->stamps[view.sources[i].peer]);
    if (needed.end - needed.first == 1) {
        clock_join(clock, gathering->stamps[needed.first]);
    } else if (needed.end < view.first_size) {
        for (; gathering->folded < needed.end; gathering->folded++)
            clock_join(&gathering->stamps[gathering->folded + 1],
                       gathering->stamps[gathering->folded]);
        if (needed.end > 0)
            clock_join(clock, gathering->stamps[needed.end - 1]);
    } else {
        for (int group = needed.first > 0; group <= (needed.end > view.first_size); group++)
            clock_join(clock, gathering->groups[group]);
    }
}

static void started(struct observer *observer, const struct operation *operation)
{
    enum operation_kind kind = operation->class->kind;
    if (kind == OPERATION_COLLECTIVE)
        enter_collective(observer->world->causality, operation);
    else if (kind == OPERATION_SEND || kind == OPERATION_RECEIVE)
        causality_publish(observer->world, operation->thread->process,
                          &note_of(observer, operation)->at_start);
}

static guint wildcards_hash(const void *key)
{
    const struct wildcards *wildcards = key;
    return g_direct_hash(wildcards->mailbox) + (guint)wildcards->tag;
}

static gboolean wildcards_equal(const void *one, const void *other)
{
    const struct wildcards *a = one;
    const struct wildcards *b = other;
    return a->mailbox == b->mailbox && a->tag == b->tag;
}

static struct wildcards *wildcards_of(const struct world *world, const struct operation *receive,
                                      int tag)
{
    return g_hash_table_lookup(world->causality->wildcards,
                               &(struct wildcards){receive->mailbox, tag});
}

/* An older wildcard that fits the message must have taken another one first (3.5), so the receive
 * tells of that one too, even if nobody has waited for it. */
static void follow_wildcards(struct observer *observer, const struct operation *send,
                             const struct operation *receive)
{
    const struct world *world = observer->world;
    const int tags[] = {send->tag, MPI_ANY_TAG};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        const struct wildcards *older = wildcards_of(world, receive, tags[i]);
        const GList *link = older ? older->receives.tail : NULL;
        while (link && ((const struct operation *)link->data)->serial > receive->serial)
            link = link->prev;
        if (link)
            causality_deliver(world, receive, note_of(observer, link->data)->to_learn);
    }
    if (receive->peer != MPI_ANY_SOURCE || receive->blocking)
        return;
    struct wildcards *own = wildcards_of(world, receive, receive->tag);
    if (!own) {
        own = g_memdup2(&(struct wildcards){receive->mailbox, receive->tag}, sizeof *own);
        g_hash_table_add(world->causality->wildcards, own);
    }
    GList *link = &note_of(observer, receive)->link;
    link->data = (void *)receive;
    g_queue_push_tail_link(&own->receives, link);
}

static void forget_wildcard(const struct world *world, const struct operation *receive, GList *link)
{
    struct wildcards *own = wildcards_of(world, receive, receive->tag);
    g_queue_unlink(&own->receives, link);
    if (own->receives.length == 0)
        g_hash_table_remove(world->causality->wildcards, own);
}

/* A ready send may also take a receive that it has not heard of, if the wildcard that it had heard
 * of went to a sender who had: then one of the two was posted all along. */
static void order_ready_send(struct observer *observer, const struct operation *send,
                             const struct operation *receive)
{
    struct knowledge *knowledge = thread_knowledge(observer->world, receive->thread);
    uint64_t known = clock_get(note_of(observer, send)->at_start, knowledge->strand);
    if (send->mode == SEND_READY && receive->tick > MAX(known, knowledge->covered))
        message_note_unordered(observer->world, send, receive);
    if (receive->peer == MPI_ANY_SOURCE)
        knowledge->covered = MAX(knowledge->covered, known);
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    if (receive->mode != RECEIVE_PROBE)
        order_ready_send(observer, send, receive);
    follow_wildcards(observer, send, receive);
    causality_deliver(observer->world, receive, note_of(observer, send)->at_start);
    if (send->mode == SEND_SYNCHRONOUS && receive->mode != RECEIVE_PROBE &&
        !matching_awaits_mrecv(observer->world, send, receive))
        causality_deliver(observer->world, send, note_of(observer, receive)->at_start);
}

/* The same goes for receives that were posted before an older one was cancelled. */
static void cancelled(struct observer *observer, const struct thread *thread,
                      const struct operation *operation)
{
    struct knowledge *knowledge = knowledge_of(observer->world, thread->process);
    if (operation->class->kind == OPERATION_RECEIVE)
        knowledge->covered = knowledge->tick;
}

static void raised(struct observer *observer, const struct thread *thread,
                   const struct signal *signal, enum edge edge)
{
    if (edge == EDGE_REQUIRED || edge == EDGE_LOCK)
        publish(thread_knowledge(observer->world, thread), (struct clock **)&signal->clock);
}

static void follows(struct observer *observer, const struct thread *thread,
                    const struct signal *signal)
{
    clock_join(&thread_knowledge(observer->world, thread)->clock, signal->clock);
}

static void depends(struct observer *observer, const struct operation *operation,
                    const struct signal *signal, enum edge edge)
{
    causality_deliver(observer->world, operation, signal->clock);
}

static void finished(struct observer *observer, const struct thread *thread,
                     const struct operation *operation)
{
    const struct operation_clocks *note = OBSERVER_SLOT(observer, operation);
    process_knowledge(observer->world, thread->process)->acting = thread->index;
    if (!note)
        return;
    struct clock **clock = &thread_knowledge(observer->world, thread)->clock;
    clock_join(clock, note->to_learn);
    if (note->gathering)
        leave_collective(note->gathering, collective_view(operation), clock);
}

static void retired(struct observer *observer, const struct operation *operation)
{
    struct operation_clocks *note = g_steal_pointer(&OBSERVER_SLOT(observer, operation));
    if (!note)
        return;
    if (note->gathering && ++note->gathering->retired == note->gathering->size)
        g_hash_table_remove(observer->world->causality->gatherings, &note->gathering->serial);
    if (note->link.data)
        forget_wildcard(observer->world, operation, &note->link);
    clock_clear(&note->at_start);
    clock_clear(&note->to_learn);
    g_free(note);
}

static void knowledge_clear(void *pointer)
{
    struct process_knowledge *all = pointer;
    clock_clear(&all->first.clock);
    clock_clear(&all->flags);
    clock_clear(&all->read_flags);
    clock_clear(&all->completions);
    g_clear_pointer(&all->further, g_ptr_array_unref);
}

void causality_start(struct world *world)
{
    if (world->causality)
        return;
    struct causality *causality = g_new0(struct causality, 1);
    causality->observer = (struct observer){.committed = committed,
                                            .follows = follows,
                                            .started = started,
                                            .matched = matched,
                                            .cancelled = cancelled,
                                            .raised = raised,
                                            .depends = depends,
                                            .finished = finished,
                                            .retired = retired};
    causality->processes = g_array_new(false, true, sizeof(struct process_knowledge));
    g_array_set_clear_func(causality->processes, knowledge_clear);
    causality->gatherings =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, gathering_free);
    causality->wildcards = g_hash_table_new_full(wildcards_hash, wildcards_equal, g_free, NULL);
    world->causality = causality;
    world_add_observer(world, &causality->observer);
    /* Members that are waiting already will learn what the later ones bring. */
    for (struct operation *operation = world->operations; operation; operation = operation->next)
        if (operation->class->kind == OPERATION_COLLECTIVE)
            enter_collective(causality, operation);
}

void causality_destroy(struct world *world)
{
    struct causality *causality = g_steal_pointer(&world->causality);
    if (!causality)
        return;
    g_array_unref(causality->processes);
    g_hash_table_unref(causality->gatherings);
    g_hash_table_unref(causality->wildcards);
    g_free(causality);
}
