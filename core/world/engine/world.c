#include "core/world/engine/world.h"

#include "core/world/collective/unfinished.h"
#include "core/world/engine/communicator.h"
#include "core/world/engine/threads.h"
#include "core/world/engine/turn.h"
#include "core/world/file/file.h"
#include "core/world/jobs/connection.h"
#include "core/world/order/causality.h"
#include "core/world/p2p/backlog.h"
#include "core/world/p2p/freed_sends.h"
#include "core/world/p2p/message.h"
#include "core/world/stalls/deadlock.h"
#include "core/world/stalls/piles.h"
#include "core/world/stalls/polling.h"

static void process_destroy(void *pointer)
{
    struct process *process = pointer;
    g_free(process->kept);
    threads_destroy(process);
    g_ptr_array_unref(process->threads);
    g_ptr_array_unref(process->sites);
    g_ptr_array_unref(process->slots);
    g_clear_pointer(&process->site_usage, g_hash_table_unref);
    g_queue_clear_full(&process->cancellations, g_free);
    g_ptr_array_unref(process->abandoned);
    g_array_unref(process->previews);
    g_array_unref(process->communicator_counts);
    g_free(process);
}

static void job_destroy(void *pointer)
{
    struct job *job = pointer;
    g_queue_clear(&job->links);
    g_free(job);
}

void world_setup_add_chooser(struct world_setup *setup, struct chooser *chooser)
{
    int count = 0;
    g_assert(!setup->choosers[OBSERVER_LIMIT - 1]);
    while (setup->choosers[count])
        count++;
    for (; count > 0 && setup->choosers[count - 1]->is_final; count--)
        setup->choosers[count] = setup->choosers[count - 1];
    setup->choosers[count] = chooser;
}

void world_setup_add_observer(struct world_setup *setup, struct observer *observer)
{
    int count = 0;
    g_assert(!setup->observers[OBSERVER_LIMIT - 1]);
    while (setup->observers[count])
        count++;
    setup->observers[count] = observer;
}

void world_add_observer(struct world *world, struct observer *observer)
{
    g_assert(world->observer_count < OBSERVER_LIMIT);
    observer->world = world;
    observer->slot = world->observer_count++;
    world->setup.observers[observer->slot] = observer;
    if (observer->chose)
        world->watched_kinds = ~0U;
}

static void pass_on(struct finding_sink *sink, const struct finding *finding)
{
    struct world *world = CONTAINER_OF(sink, struct world, sink);
    world->findings->add(world->findings, finding);
    WORLD_NOTIFY(world, reported, finding);
}

struct world *world_new(const struct world_setup *setup)
{
    struct world *world = g_new0(struct world, 1);
    world->setup = *setup;
    world->findings = setup->findings;
    world->sink.add = pass_on;
    world->setup.findings = &world->sink;
    world->jobs = g_ptr_array_new_with_free_func(job_destroy);
    world->processes = g_ptr_array_new_with_free_func(process_destroy);
    world->communicators = g_hash_table_new(g_int64_hash, g_int64_equal);
    world->communicator_list = g_ptr_array_new();
    ports_start(world);
    world->spinning = g_ptr_array_new();
    world->outsiders = g_ptr_array_new();
    world->options = g_array_new(false, false, sizeof(int));

    for (int i = 0; setup->choosers[i]; i++) {
        setup->choosers[i]->world = world;
        world->chosen_kinds |= setup->choosers[i]->kinds;
        world->watched_kinds |= setup->choosers[i]->chose ? ~0U : 0;
    }
    for (int i = 0; setup->observers[i]; i++)
        world_add_observer(world, setup->observers[i]);
    if (setup->expects_ready_sends)
        causality_start(world);
    world->setup.settings.directed = setup->checkpoint != NULL;
    world->setup.settings.steered = (world->chosen_kinds >> CHOICE_BUFFER & 1) || setup->checkpoint;
    world->setup.settings.locks_steered = world->chosen_kinds >> CHOICE_EARLY & 1;
    world->setup.settings.starts_steered = world->chosen_kinds >> CHOICE_START & 1;
    if (setup->data_timing) {
        world->setup.settings.lingers = setup->data_timing->lingers;
        world->setup.settings.asks_when_to_read = setup->data_timing->varies_reads;
        world->setup.settings.asks_at_transfers = setup->data_timing->varies_transfers;
    }
    return world;
}

void world_free(struct world *world)
{
    /* First, since timers lie in much of what is freed. */
    for (struct timer *timer; (timer = timers_first(&world->timers));)
        timers_unset(&world->timers, timer);
    timers_clear(&world->timers);
    g_queue_clear(&world->postponed);

    operations_destroy(world);
    for (guint i = 0; i < world->communicator_list->len; i++)
        communicator_destroy(world, g_ptr_array_index(world->communicator_list, i));
    files_destroy(world);
    causality_destroy(world);
    freed_sends_destroy(world);
    g_free(world->sharing);
    g_ptr_array_unref(world->communicator_list);
    g_hash_table_unref(world->communicators);
    g_hash_table_unref(world->ports);
    g_hash_table_unref(world->services);
    g_hash_table_unref(world->contested_names);
    g_ptr_array_unref(world->processes);
    g_ptr_array_unref(world->jobs);
    g_ptr_array_unref(world->spinning);
    g_ptr_array_unref(world->outsiders);
    g_array_unref(world->options);
    g_free(world->reason);
    g_free(world);
}

static void add_process(struct world *world, struct job *job, int rank)
{
    struct process *process = g_new0(struct process, 1);
    process->id = job->first_process + rank;
    process->rank = rank;
    process->job = job;
    process->host = world->setup.network->host_of(world->setup.network, process->id);
    process->threads = g_ptr_array_new_with_free_func((GDestroyNotify)thread_destroy);
    process->sites = g_ptr_array_new();
    process->slots = g_ptr_array_new();
    process->abandoned = g_ptr_array_new();
    process->previews = g_array_new(false, false, sizeof(uint32_t));
    process->communicator_counts = g_array_new(false, true, sizeof(int));
    /* Sites and slots are numbered from 1. */
    g_ptr_array_add(process->sites, NULL);
    g_ptr_array_add(process->slots, NULL);
    g_ptr_array_add(world->processes, process);
    world->live_processes++;
    thread_new(world, process);
}

struct job *world_add_job(struct world *world, int size)
{
    struct job *job = g_new0(struct job, 1);
    job->index = (int)world->jobs->len;
    job->first_process = (int)world->processes->len;
    job->size = size;
    g_ptr_array_add(world->jobs, job);
    for (int rank = 0; rank < size; rank++)
        add_process(world, job, rank);
    return job;
}

vtime world_next_time(const struct world *world)
{
    const struct timer *timer = timers_first(&world->timers);
    return timer ? timer->at : VTIME_NEVER;
}

static void make_last_call(struct world *world)
{
    struct timer *postponed = g_queue_pop_head(&world->postponed);
    world->steps_postponed = 0;
    world->last_call = true;
    postponed->fire(world, postponed);
    world->last_call = false;
}

/* After so many steps, ranks that keep each other busy are taken never to stop by themselves. */
static uint64_t patience(const struct world *world)
{
    enum { STEPS = 4096, STEPS_PER_PROCESS = 64 };
    return STEPS + (uint64_t)STEPS_PER_PROCESS * world->processes->len;
}

void world_lose_patience(struct world *world, bool steps_are_slow)
{
    const struct timer *first = g_queue_peek_head(&world->postponed);
    if (first && (steps_are_slow || first->later_order != UINT64_MAX))
        world->steps_postponed = patience(world);
}

struct process *world_advance(struct world *world)
{
    world->turn = NULL;
    if (world->setup.outlasts_faults && world->faulted &&
        ++world->steps_faulted > patience(world)) {
        world_stop(world, WORLD_STOPPED, NULL);
        return NULL;
    }
    if (world->postponed.length > 0 && ++world->steps_postponed > patience(world)) {
        make_last_call(world);
        return NULL;
    }
    if (world->held_back.length > 0)
        backlog_review(world);
    struct timer *timer = timers_first(&world->timers);
    timers_unset(&world->timers, timer);
    world->now = larger(world->now, timer->at);
    timer->fire(world, timer);
    return world->turn;
}

void world_schedule(struct world *world, struct timer *timer, vtime at)
{
    timers_set(&world->timers, timer, larger(at, world->now), world->timer_order++);
}

void world_progress(struct world *world, vtime at)
{
    world->progress++;
    world->standstill = (struct standstill){0};
    world->latest = larger(world->latest, at);
    if (world->spinning->len > 0)
        polling_wake(world);
}

void world_postpone(struct world *world, struct timer *timer)
{
    world_unschedule(world, timer);
    timer->later_order = UINT64_MAX;
    for (struct chooser **each = world->setup.choosers; *each; each++) {
        if ((*each)->later_order != 0)
            timer->later_order = (*each)->later_order;
        (*each)->later_order = 0;
    }
    GList *before = world->postponed.tail;
    while (before && ((struct timer *)before->data)->later_order > timer->later_order)
        before = before->prev;
    g_queue_insert_after(&world->postponed, before, timer);
}

void world_unschedule(struct world *world, struct timer *timer)
{
    timers_unset(&world->timers, timer);
    if (world->postponed.length > 0)
        g_queue_remove(&world->postponed, timer);
}

static bool chooser_moves(struct world *world)
{
    for (int i = 0; world->setup.choosers[i]; i++) {
        struct chooser *chooser = world->setup.choosers[i];
        if (chooser->stalled && chooser->stalled(chooser))
            return true;
    }
    return false;
}

void world_stalled(struct world *world)
{
    if (world->live_processes == 0 || world->draining) {
        world_stop(world, world->faulted ? WORLD_STOPPED : WORLD_FINISHED, NULL);
        return;
    }
    world->turn = NULL;
    if (world->postponed.length > 0)
        make_last_call(world);
    else if (!chooser_moves(world))
        deadlock_judge(world);
}

void world_conclude(struct world *world)
{
    if (world->end == WORLD_FINISHED) {
        unfinished_report(world);
        for (guint i = 0; i < world->communicator_list->len; i++)
            message_report_unreceived(world, world->communicator_list->pdata[i]);
    }
    piles_report(world);
    WORLD_TELL_CHOOSERS(world, run_ended);
    WORLD_NOTIFY(world, run_ended);
}

void world_stop(struct world *world, enum world_end end, const char *reason, ...)
{
    if (world->end != WORLD_GOES_ON)
        return;
    world->end = end;
    if (!reason)
        return;
    va_list arguments;
    va_start(arguments, reason);
    world->reason = g_strdup_vprintf(reason, arguments);
    va_end(arguments);
}

const struct site *process_site(const struct process *process, site_id site)
{
    return site < process->sites->len ? g_ptr_array_index(process->sites, site) : NULL;
}

struct location process_location(const struct process *process, const struct site *site)
{
    return (struct location){.job = process->job->index, .rank = process->rank, .site = site};
}

int world_report(const struct world *world, const struct finding *finding)
{
    world->setup.findings->add(world->setup.findings, finding);
    return rule_error_class(finding->rule);
}

int world_report_pair(const struct world *world, enum rule_id rule, const char *const *arguments,
                      struct location where, struct location related)
{
    struct location locations[] = {where, related};
    return world_report(world, &(struct finding){rule, arguments, locations, related.site ? 2 : 1});
}

struct route world_route(struct world *world, const struct process *from, const struct process *to)
{
    struct network *network = world->setup.network;
    struct route route;
    if (network->route(network, from->host, to->host, &route))
        return route;
    world_stop(world, WORLD_FAILED, "the platform has no route from host %s to host %s",
               network->host_name(network, from->host), network->host_name(network, to->host));
    return (struct route){0};
}

void *world_payload(struct world *world, struct payload *payload, uint64_t bytes)
{
    void *room = payload_new(world->setup.heap, payload, bytes);
    if (!room)
        world_stop(world, WORLD_FAILED, "%s", heap_complaint(world->setup.heap));
    return room;
}
