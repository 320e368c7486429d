#include "scenarios/director/director.h"

#include "checker/schedule/words.h"
#include "core/system/files.h"
#include "scenarios/director/event.h"
#include "scenarios/director/host.h"
#include "scenarios/director/latch.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { MODULE_INDEX = 1, SUMMARY_INDEX };

bool director_call(struct director *director, const char *function, int arguments, int results)
{
    lua_State *lua = director->sandbox->lua;
    g_autoptr(GError) error = NULL;
    if (director->failure) {
        lua_pop(lua, arguments);
    } else {
        lua_getfield(lua, MODULE_INDEX, function);
        lua_insert(lua, -1 - arguments);
        if (sandbox_call(director->sandbox, arguments, results, &error))
            return true;
        director->failure = g_strdup(error->message);
    }
    if (director->order.thread)
        world_stop(director->chooser.world, WORLD_FAILED, "%s", director->failure);
    return false;
}

static bool start(struct director *director, int results)
{
    lua_pushstring(director->sandbox->lua, director->text);
    return director_call(director, "start", 1, results);
}

/* Makes way for an event. Whatever the script remembers of an earlier run is dropped first. */
static lua_State *attend(struct director *director, struct directive order)
{
    director->order = order;
    if (director->used)
        start(director, 0);
    director->used = false;
    return director->sandbox->lua;
}

static void see_message(struct chooser *chooser, struct operation *send)
{
    struct director *director = CONTAINER_OF(chooser, struct director, chooser);
    if (!director->sees_messages || send->class->kind != OPERATION_SEND || send->internal)
        return;
    lua_State *lua = attend(director, (struct directive){.thread = send->thread, .send = send});
    event_push_operation(lua, chooser->world, send);
    director_call(director, "message", 1, 0);
    send->delay += director->order.delay;
}

static void inject_crash(struct world *world, struct process *process)
{
    world->setup.host->kill(world->setup.host, process);
    world_process_exited(world, process, W_EXITCODE(0, SIGKILL));
}

static bool admit_call(struct checkpoint *checkpoint, struct thread *thread,
                       const struct entry *entry)
{
    struct director *director = CONTAINER_OF(checkpoint, struct director, checkpoint);
    struct world *world = director->chooser.world;
    struct process *process = thread->process;
    struct directive *order = &director->order;
    lua_State *lua = attend(director, (struct directive){.thread = thread});

    if (director->sees_calls) {
        event_push_call(lua, world, thread, entry);
        director_call(director, "call", 1, 0);
    }

    if (order->kill) {
        inject_crash(world, process);
    } else if (order->delay > 0) {
        if (!order->latch)
            order->latch = latch_new(&director->latches, thread, NULL);
        order->latch->holds++;
        latch_release(world, order->latch, thread->clock + order->delay);
    }
    return !order->kill && !order->latch;
}

static void see_entry(struct checkpoint *checkpoint, struct thread *thread,
                      const struct entry *entry)
{
    struct director *director = CONTAINER_OF(checkpoint, struct director, checkpoint);
    if (!director->sees_entries)
        return;
    lua_State *lua = attend(director, (struct directive){.thread = thread});
    event_push_call(lua, director->chooser.world, thread, entry);
    director_call(director, "entry", 1, 0);
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct director *director = CONTAINER_OF(chooser, struct director, chooser);
    /* It will be asked again, and the rules must count it only once. */
    if (choice->answer == CHOICE_LATER && !choice->last_call)
        return CHOICE_LATER;
    lua_State *lua =
        attend(director, (struct directive){.thread = choice->thread, .choice = choice});
    event_push_choice(lua, director->chooser.world, choice);
    if (!director_call(director, "choose", 1, 1))
        return choice->answer;
    int answer = lua_isnil(lua, -1) ? choice->answer : (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return answer;
}

static bool waits_for_choice(const struct operation *operation)
{
    return operation->withheld || (!operation->done && operation->waiter &&
                                   (operation->waiter->wait.mode != WAIT_ALL ||
                                    operation->waiter->wait.poll || operation->pinned >= 0));
}

/* Pushes the set of processes that wait for the answer to a choice to come true. */
static void push_stuck_processes(lua_State *lua, const struct world *world)
{
    lua_newtable(lua);
    for (const struct operation *each = world->operations; each; each = each->next) {
        if (waits_for_choice(each)) {
            lua_pushboolean(lua, true);
            lua_rawseti(lua, -2, each->thread->process->id);
        }
    }
}

/* Notes which rule the run is stuck on, if any. */
static bool take_blame(struct director *director, const struct world *world, bool held)
{
    lua_State *lua = director->sandbox->lua;
    lua_pushboolean(lua, held);
    push_stuck_processes(lua, world);
    if (!director_call(director, "blame", 2, 2))
        return false;
    bool blamed = !lua_isnil(lua, -2);
    if (blamed)
        g_snprintf(director->tally->mistake, DIRECTOR_MISTAKE_BYTES, "%s:%d: %s",
                   director->sandbox->path, (int)lua_tointeger(lua, -2), lua_tostring(lua, -1));
    lua_pop(lua, 2);
    return blamed;
}

static bool notice_stall(struct chooser *chooser)
{
    struct world *world = chooser->world;
    struct director *director = CONTAINER_OF(chooser, struct director, chooser);
    if (world->faulted || !latches_hold_back(&director->latches))
        return false;
    world_stop(world, WORLD_UNSATISFIED, NULL);
    return true;
}

static void end_run(struct chooser *chooser)
{
    struct director *director = CONTAINER_OF(chooser, struct director, chooser);
    struct world *world = chooser->world;
    bool held = world->end != WORLD_STOPPED && world->end != WORLD_FAILED &&
                latches_hold_back(&director->latches);
    director->order = (struct directive){0};
    if (!held && world->end != WORLD_UNSATISFIED)
        director->tally->completed = true;
    else if (take_blame(director, world, held) && !world->reason)
        world->reason = g_strdup(director->tally->mistake);
    if (world->end != WORLD_FINISHED && world->end != WORLD_UNSATISFIED)
        director->tally->cut_off = true;
    latches_clear(world, &director->latches);
    director->used = true;
}

static bool has_topic(lua_State *lua, const char *topic)
{
    lua_getfield(lua, SUMMARY_INDEX, "topics");
    bool found = lua_getfield(lua, -1, topic) != LUA_TNIL;
    lua_pop(lua, 2);
    return found;
}

static bool load(struct director *director, GError **error)
{
    lua_State *lua = director->sandbox->lua;
    if (!sandbox_require(director->sandbox, "scenarios.lib.director", error))
        return false;
    host_push(director);
    if (!director_call(director, "connect", 1, 0) || !start(director, 1))
        return refuse(error, "%s", director->failure);

    director->started = true;
    director->sees_calls = has_topic(lua, "call");
    director->sees_entries = has_topic(lua, "entry");
    director->sees_messages = has_topic(lua, "message") || has_topic(lua, "sent");
    director->needs_checkpoint =
        director->sees_calls || director->sees_entries || has_topic(lua, "sent");
    for (int kind = 0; kind < CHOICE_KINDS; kind++)
        director->chooser.kinds |= (unsigned)has_topic(lua, choice_words[kind].name) << kind;
    return true;
}

struct director *director_new(const char *path, const char *text, GError **error)
{
    struct director_tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED) {
        refuse(error, "cannot load %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct director *director = g_new(struct director, 1);
    *director = (struct director){
        .chooser = {.choose = choose,
                    .stalled = notice_stall,
                    .started = see_message,
                    .run_ended = end_run,
                    .is_final = true},
        .checkpoint = {admit_call, see_entry},
        .tally = tally,
        .sandbox = sandbox_new(path),
        .text = text,
    };
    slowdown_init(&director->slowdown);
    if (!load(director, error))
        g_clear_pointer(&director, director_free);
    return director;
}

void director_free(struct director *director)
{
    if (!director)
        return;
    sandbox_free(director->sandbox);
    slowdown_clear(&director->slowdown);
    munmap(director->tally, sizeof *director->tally);
    g_free(director->failure);
    g_free(director);
}

void director_attach(struct director *director, struct world_setup *setup)
{
    if (director->needs_checkpoint)
        setup->checkpoint = &director->checkpoint;
    setup->network = slowdown_wrap(&director->slowdown, setup->network);
    world_setup_add_chooser(setup, &director->chooser);
}
