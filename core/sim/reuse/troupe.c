#include "core/sim/reuse/troupe.h"

#include "core/sim/reuse/part.h"
#include "core/wire/channel.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    MEMORY_LIMIT = 8 << 20,
    /* After so many spoiled runs in a row, every rank is real. */
    SPOILS_LIMIT = 3,
    /* A rank that has done something new this much more often than not is always real. */
    NOVELTY_LIMIT = 256,
    /* A spoiled run counts as so many new ones, since its real ranks have to be forked again. */
    SPOIL_NOVELTY = 16,
};

struct actor {
    struct part part;
    int novelty;
    bool is_retired;
    bool is_timed;     /* it reads the virtual clock */
    bool must_be_real; /* in the next run */

    bool is_real;
    struct cue cue;
    vtime since;
    const struct scene *scene; /* of a stand-in; NULL if it does not know its cue */
    guint position;
    GPtrArray *learnt; /* the scenes of a real rank; NULL if they cannot be used */
    GByteArray *printed[2];
};

struct troupe {
    struct output_sink sink;
    struct output_sink *output;
    struct world *world;
    bool is_disbanded, saw_effects;
    bool is_spoiled;
    int spoils;
    size_t learnt_bytes; /* in this run */
    int ranks;
    struct actor actors[];
};

struct troupe *troupe_new(int ranks)
{
    struct troupe *troupe = g_malloc0(sizeof *troupe + (size_t)ranks * sizeof *troupe->actors);
    troupe->ranks = ranks;
    return troupe;
}

static void forget_all(struct troupe *troupe)
{
    for (int i = 0; i < troupe->ranks; i++)
        part_forget(&troupe->actors[i].part);
}

void troupe_free(struct troupe *troupe)
{
    forget_all(troupe);
    g_free(troupe);
}

bool troupe_is_disbanded(const struct troupe *troupe)
{
    return troupe->is_disbanded;
}

bool troupe_saw_effects(const struct troupe *troupe)
{
    return troupe->saw_effects;
}

void troupe_spoil(struct troupe *troupe)
{
    troupe->is_spoiled = true;
    world_stop(troupe->world, WORLD_UNSATISFIED, NULL);
}

static void disband(struct troupe *troupe)
{
    troupe->is_disbanded = true;
    troupe_spoil(troupe);
}

/* NULL for a process that was spawned, and for a rank that is not being learnt. */
static struct actor *pupil(struct troupe *troupe, const struct process *process)
{
    return process->id < troupe->ranks && troupe->actors[process->id].learnt
               ? &troupe->actors[process->id]
               : NULL;
}

static void forget(struct actor *actor)
{
    g_clear_pointer(&actor->learnt, g_ptr_array_unref);
    part_forget(&actor->part);
}

static void retire(struct actor *actor)
{
    actor->is_retired = true;
    forget(actor);
}

static struct scene *latest_scene(const struct actor *actor)
{
    return actor->learnt->pdata[actor->learnt->len - 1];
}

static bool has_room(struct troupe *troupe, size_t bytes)
{
    return (troupe->learnt_bytes += bytes) <= MEMORY_LIMIT / 2;
}

static void note_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    struct troupe *troupe = CONTAINER_OF(sink, struct troupe, sink);
    if (troupe->output)
        troupe->output->write(troupe->output, process, stream, data, bytes);
    struct actor *actor = pupil(troupe, process);
    if (actor && !has_room(troupe, bytes)) {
        retire(actor);
    } else if (actor) {
        if (!actor->printed[stream - 1])
            actor->printed[stream - 1] = g_byte_array_new();
        g_byte_array_append(actor->printed[stream - 1], (const guint8 *)data, (guint)bytes);
    }
}

static void begin_scene(struct actor *actor)
{
    actor->position = 0;
    if (!actor->is_real)
        actor->scene = part_find(&actor->part, actor->cue);
    else if (actor->learnt)
        g_ptr_array_add(actor->learnt, scene_new(actor->cue));
}

struct output_sink *troupe_begin_run(struct troupe *troupe, struct world *world,
                                     struct output_sink *output)
{
    troupe->sink.write = note_output;
    troupe->output = output;
    troupe->world = world;
    troupe->is_spoiled = false;
    troupe->learnt_bytes = 0;
    for (int i = 0; i < troupe->ranks; i++) {
        struct actor *actor = &troupe->actors[i];
        actor->is_real =
            actor->must_be_real || !actor->part.scenes || troupe->spoils >= SPOILS_LIMIT;
        actor->cue = (struct cue){0};
        actor->since = 0;
        if (actor->is_real && !actor->is_retired)
            actor->learnt = g_ptr_array_new_with_free_func((GDestroyNotify)scene_free);
        begin_scene(actor);
    }
    return &troupe->sink;
}

bool troupe_stands_in(const struct troupe *troupe, int process)
{
    return troupe && process < troupe->ranks && !troupe->actors[process].is_real;
}

static void play_next(struct troupe *troupe, struct process *process)
{
    struct actor *actor = &troupe->actors[process->id];
    const struct scene *scene = actor->scene;
    struct entry entry;
    if (scene &&
        scene_read(scene, &actor->position, actor->since, troupe->world->setup.heap, &entry)) {
        world_commit(troupe->world, process, &entry);
    } else if (scene && scene->exits && actor->position == scene->entries->len) {
        for (int i = 0; i < 2; i++)
            if (scene->printed[i])
                note_output(&troupe->sink, process, i + 1, (const char *)scene->printed[i]->data,
                            scene->printed[i]->len);
        world_process_exited(troupe->world, process, scene->status);
    } else {
        actor->must_be_real = true;
        actor->novelty += SPOIL_NOVELTY;
        troupe_spoil(troupe);
    }
}

void troupe_play_turn(struct troupe *troupe, struct process *process)
{
    while (process->running > 0 && troupe->world->end == WORLD_GOES_ON)
        play_next(troupe, process);
}

static void release_payloads(const struct reply *reply, struct heap *heap)
{
    struct reply own = *reply;
    struct completion *completions =
        own.count > REPLY_COMPLETIONS ? payload_data(heap, &own.payload) : own.completions;
    for (uint32_t i = 0; i < own.count; i++)
        payload_release(heap, &completions[i].payload);
    payload_release(heap, &own.payload);
}

bool troupe_hear(struct troupe *troupe, const struct thread *thread, const struct reply *reply)
{
    int process = thread->process->id;
    if (!troupe_stands_in(troupe, process) && !pupil(troupe, thread->process))
        return true;
    struct actor *actor = &troupe->actors[process];
    struct heap *heap = troupe->world->setup.heap;
    bool is_comparable = cue_take(&actor->cue, reply, heap);
    if (actor->is_timed)
        cue_take_time(&actor->cue, reply->time);
    actor->since = reply->time;
    if (!is_comparable && actor->is_real)
        retire(actor);
    begin_scene(actor);
    if (actor->is_real)
        return true;
    if (!is_comparable)
        actor->scene = NULL;
    else
        release_payloads(reply, heap);
    return false;
}

static bool reaches_out(const struct process *process)
{
    return process->exposures > 0 || process->keeps_state || process->threads->len > 1;
}

void troupe_watch(struct troupe *troupe, const struct process *process, const struct entry *entry)
{
    if (reaches_out(process) || entry->type == ENTRY_CONNECTION)
        disband(troupe);
    struct actor *actor = pupil(troupe, process);
    if (actor && !(has_room(troupe, sizeof *entry + MIN(entry->payload.bytes, MEMORY_LIMIT)) &&
                   scene_add(latest_scene(actor), entry, actor->since, troupe->world->setup.heap)))
        retire(actor);
}

void troupe_watch_exit(struct troupe *troupe, const struct process *process, int status)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS) {
        troupe->saw_effects = true;
        disband(troupe);
    }
    /* A signal may have come from outside. */
    struct actor *actor = pupil(troupe, process);
    if (actor && WIFEXITED(status)) {
        latest_scene(actor)->exits = true;
        latest_scene(actor)->status = status;
    }
}

void troupe_note_habits(struct troupe *troupe, int process, uint32_t habits)
{
    if (habits & HABIT_UNCONFINED)
        disband(troupe);
    struct actor *actor = &troupe->actors[process];
    if (habits & HABIT_READS_REAL_CLOCK)
        retire(actor);
    if (habits & HABIT_READS_VIRTUAL_CLOCK && !actor->is_timed) {
        actor->is_timed = true;
        forget(actor);
    }
}

static void learn(struct actor *actor)
{
    struct scene *last = latest_scene(actor);
    for (int i = 0; last->exits && i < 2; i++)
        last->printed[i] = g_steal_pointer(&actor->printed[i]);
    /* A rank's first run is all new, and says nothing about whether it varies. */
    bool is_first = !actor->part.scenes;
    bool is_new = false;
    while (actor->learnt->len > 0)
        is_new |= part_learn(&actor->part, g_ptr_array_steal_index_fast(actor->learnt, 0));
    actor->must_be_real = is_new && !is_first;
}

bool troupe_end_run(struct troupe *troupe)
{
    /* The fork server may have fallen foul of its own confinement. */
    if (troupe->world->end == WORLD_FAILED)
        disband(troupe);
    size_t bytes = 0;
    for (int i = 0; i < troupe->ranks; i++) {
        struct actor *actor = &troupe->actors[i];
        if (actor->learnt && !troupe->is_spoiled)
            learn(actor);
        if (!troupe->is_spoiled)
            actor->novelty = MAX(actor->novelty + (actor->must_be_real ? 1 : -1), 0);
        if (actor->novelty > NOVELTY_LIMIT)
            retire(actor);
        g_clear_pointer(&actor->learnt, g_ptr_array_unref);
        g_clear_pointer(&actor->printed[0], g_byte_array_unref);
        g_clear_pointer(&actor->printed[1], g_byte_array_unref);
        bytes += actor->part.bytes;
    }
    if (bytes > MEMORY_LIMIT || troupe->is_disbanded)
        forget_all(troupe);
    troupe->spoils = troupe->is_spoiled ? troupe->spoils + 1 : 0;
    return !troupe->is_spoiled;
}
