/* commit.c: checks each entry of a log, and hands it to the part that it concerns. */
#include "core/world/collective/collective.h"
#include "core/world/engine/communicator.h"
#include "core/world/engine/gate.h"
#include "core/world/engine/preview.h"
#include "core/world/engine/process_events.h"
#include "core/world/engine/subjects.h"
#include "core/world/engine/threads.h"
#include "core/world/engine/turn.h"
#include "core/world/engine/wait.h"
#include "core/world/file/file.h"
#include "core/world/interface/buffer.h"
#include "core/world/interface/checkpoint.h"
#include "core/world/jobs/connection.h"
#include "core/world/jobs/ending.h"
#include "core/world/jobs/finalize.h"
#include "core/world/p2p/freed_sends.h"
#include "core/world/p2p/matching.h"
#include "core/world/p2p/message.h"
#include "core/world/rma/window.h"

#include <string.h>

enum { TEXT_LIMIT = 1 << 20 };
#define TIME_LIMIT (VTIME_NEVER / 4)

GStrv world_read_words(const struct world *world, const struct payload *payload)
{
    const char *text = payload_data(world->setup.heap, payload);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t at = 0; at < payload->bytes;) {
        g_autofree char *word = g_strndup(text + at, strnlen(text + at, payload->bytes - at));
        g_strv_builder_add(builder, word);
        at += strlen(word) + 1;
    }
    return g_strv_builder_end(builder);
}

static bool commit_site(struct world *world, struct thread *thread, struct entry *entry)
{
    GPtrArray *sites = thread->process->sites;
    if (entry->site != sites->len || entry->payload.bytes > TEXT_LIMIT)
        return false;
    const char *text = payload_data(world->setup.heap, &entry->payload);
    const struct site *site = site_intern(text, entry->payload.bytes);
    g_ptr_array_add(sites, (void *)site);
    if (world->findings->add_site)
        world->findings->add_site(world->findings, site);
    return true;
}

static bool commit_thread(struct world *world, struct thread *thread, struct entry *entry)
{
    thread->box = entry->new_thread.box;
    world->unordered = true;
    return thread->index > 0 && !thread->process->scheduling;
}

static bool commit_remark(struct world *world, struct thread *thread, struct entry *entry)
{
    return entry->site != 0;
}

static bool commit_finding(struct world *world, struct thread *thread, struct entry *entry)
{
    size_t bytes = entry->payload.bytes;
    if (entry->finding.rule >= RULE_COUNT || bytes > TEXT_LIMIT)
        return false;

    struct location locations[FINDING_PLACES];
    int count = 0;
    for (int i = 0; i < FINDING_PLACES; i++) {
        struct place place = entry->finding.places[i];
        if ((uint32_t)place.process >= world->processes->len)
            return false;
        const struct process *process = world_process(world, place.process);
        if (i == 0 || place.site != 0)
            locations[count++] = in_call(
                labelled(location_of_earlier(process, process_site(process, place.site)), i),
                entry->finding.calls[i]);
    }
    if (entry->finding.subject.context || entry->finding.places[0].site == entry->site)
        locations[0].subject =
            subject_of_call(world, thread->process, locations[0].site, &entry->finding.subject);

    g_auto(GStrv) arguments = world_read_words(world, &entry->payload);
    world_report(world, &(struct finding){entry->finding.rule, (void *)arguments, locations, count,
                                          entry->finding.count});
    return true;
}

static bool commit_fact(struct world *world, struct thread *thread, struct entry *entry)
{
    if (entry->fact.action >= FACT_ACTIONS || entry->payload.bytes > TEXT_LIMIT)
        return false;
    if (entry->fact.action == FACT_CALL) {
        thread->call = entry->fact.call;
        return true;
    }
    g_auto(GStrv) words = world_read_words(world, &entry->payload);
    if (g_strv_length(words) != 2)
        return false;
    struct communicator *named = g_hash_table_lookup(world->communicators, &entry->fact.context);
    if (named && entry->fact.action == FACT_NAMED)
        named->name = *words[1] ? g_intern_string(words[1]) : NULL;
    WORLD_NOTIFY(world, noted, thread, &entry->fact, process_site(thread->process, entry->site),
                 (const char *const *)words);
    return true;
}

static entry_handler *const handlers[ENTRY_TYPES] = {
    [ENTRY_SITE] = commit_site,
    [ENTRY_THREAD] = commit_thread,
    [ENTRY_FINDING] = commit_finding,
    [ENTRY_STOP] = ending_commit_stop,
    [ENTRY_EXIT] = ending_commit_exit,
    [ENTRY_PAUSE] = thread_commit_pause,
    [ENTRY_INIT] = finalize_commit_init,
    [ENTRY_SESSION] = commit_remark,
    [ENTRY_STATE] = commit_remark,
    [ENTRY_UNSET] = commit_remark,
    [ENTRY_FREED_SEND] = freed_sends_commit,
    [ENTRY_FINALIZE] = finalize_commit,
    [ENTRY_COMMUNICATOR] = communicator_commit,
    [ENTRY_RELEASE] = communicator_commit_release,
    [ENTRY_CONNECTION] = connection_commit,
    [ENTRY_SEND] = message_commit_send,
    [ENTRY_RECEIVE] = message_commit_receive,
    [ENTRY_MRECV] = matching_commit_mrecv,
    [ENTRY_LOOK] = preview_commit_look,
    [ENTRY_WAIT] = wait_commit,
    [ENTRY_ABANDON] = wait_commit_abandon,
    [ENTRY_CANCEL] = message_commit_cancel,
    [ENTRY_STARTALL] = wait_commit_startall,
    [ENTRY_COLLECTIVE] = collective_commit,
    [ENTRY_FILE] = file_commit,
    [ENTRY_FACT] = commit_fact,
    [ENTRY_BUFFER] = buffer_commit_use,
    [ENTRY_RECLAIM] = buffer_commit_reclaim,
    [ENTRY_GATE] = gate_commit,
    [ENTRY_GATE_OPEN] = gate_commit_open,
    [ENTRY_LOCAL] = gate_commit_local,
    [ENTRY_EXTRA_THREADS] = thread_commit_extra_threads,
    [ENTRY_PROCESS] = process_events_commit,
    [ENTRY_THREAD_STEP] = threads_commit_step,
    [ENTRY_WINDOW] = window_commit,
};

/* The thread that wrote the entry, if it can have. */
static struct thread *author(struct world *world, struct process *process,
                             const struct entry *entry)
{
    if (process->scheduling && !threads_author(world, process, entry))
        return NULL;
    guint known = process->threads->len;
    if (entry->type == ENTRY_THREAD && entry->thread == known && known < WORLD_THREAD_LIMIT)
        thread_new(world, process);
    if (entry->thread >= process->threads->len)
        return NULL;
    struct thread *thread = process_thread(process, (int)entry->thread);
    /* A signal can end a thread in any state. */
    bool may_write = thread->state >= THREAD_RELEASED || threads_is_told_of(entry) ||
                     entry->type == ENTRY_STOP || entry->type == ENTRY_SITE;
    return may_write ? thread : NULL;
}

static bool commit(struct world *world, struct process *process, struct entry *entry)
{
    if (entry->type >= ENTRY_TYPES || !handlers[entry->type] || entry->time > TIME_LIMIT ||
        !payload_is_sound(world->setup.heap, &entry->payload))
        return false;
    struct thread *thread = author(world, process, entry);
    if (!thread)
        return false;
    if (!threads_is_told_of(entry)) {
        if (thread->state > THREAD_DUE && thread->state != THREAD_RUNNING)
            thread_run(world, thread);
        thread->clock = larger(thread->clock, entry->time);
    }

    const struct site *site = process_site(process, entry->site);
    if (site && *site->call && entry->type != ENTRY_FACT && entry->type != ENTRY_PROCESS &&
        entry->type != ENTRY_THREAD_STEP)
        process->last_site = site;

    if (entry->flags & ENTRY_ANNOUNCES)
        return checkpoint_commit_announcement(world, thread, entry);
    WORLD_NOTIFY(world, committed, process, entry);
    if (entry->flags & ENTRY_OPENS_CALL && !checkpoint_pass(world, thread, entry))
        return true;

    bool sound = handlers[entry->type](world, thread, entry);
    payload_release(world->setup.heap, &entry->payload);
    if (sound && entry->slot != 0 && entry->flags & (ENTRY_THEN_WAIT | ENTRY_THEN_FINISH))
        return wait_commit_implied(world, thread, entry);
    return sound;
}

void world_commit(struct world *world, struct process *process, struct entry *entry)
{
    /* A thread that was away may write at any time, and the log's order must hold. */
    if (process->kept && process->state == PROCESS_RUNNING)
        checkpoint_commit_kept(world, process);
    if (process->state == PROCESS_RUNNING && !commit(world, process, entry))
        world_process_damaged(world, process);
}
