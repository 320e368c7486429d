#include "scenarios/director/event.h"

#include "checker/schedule/words.h"
#include "core/world/engine/communicator.h"

#include <mpi.h>

enum { EVENT_FIELDS = 16 };

/* A send or a receive, as its call gave it. */
struct message_arguments {
    const struct communicator *communicator;
    int member, peer, tag;
    int64_t bytes;
    bool receives;
};

void field_set_integer(lua_State *lua, const char *key, int64_t value)
{
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

void field_set_string(lua_State *lua, const char *key, const char *value)
{
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, key);
}

void field_set_boolean(lua_State *lua, const char *key, bool value)
{
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_site(lua_State *lua, const char *key, const struct site *site)
{
    if (!site)
        return;
    lua_pushlightuserdata(lua, (void *)site);
    lua_setfield(lua, -2, key);
}

static void append(lua_State *lua)
{
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static void push_caller(lua_State *lua, const struct thread *thread, const struct site *site)
{
    lua_createtable(lua, 0, EVENT_FIELDS);
    field_set_integer(lua, "process", thread->process->id);
    field_set_integer(lua, "job", thread->process->job->index);
    field_set_integer(lua, "rank", thread->process->rank);
    field_set_integer(lua, "thread", thread->index);
    field_set_string(lua, "call", site ? site->call : NULL);
    set_site(lua, "site", site);
    lua_pushnumber(lua, (double)thread->clock / VTIME_SECOND);
    lua_setfield(lua, -2, "time");
}

static void set_communicator(lua_State *lua, const struct communicator *communicator)
{
    const struct site *made_at = communicator->made_at;
    set_site(lua, "comm_site", made_at);
    if (made_at && g_str_has_prefix(made_at->call, "MPI_Init") &&
        communicator->first_size == communicator->size)
        field_set_string(lua, "comm", communicator->size > 1 ? "world" : "self");
}

static void set_envelope(lua_State *lua, const struct world *world,
                         const struct message_arguments *envelope)
{
    const struct communicator *communicator = envelope->communicator;
    const int *processes = communicator->processes;
    set_communicator(lua, communicator);
    field_set_boolean(lua, "receives", envelope->receives);
    field_set_integer(lua, "bytes", envelope->bytes);
    field_set_integer(lua, envelope->receives ? "to" : "from",
                      world_process(world, processes[envelope->member])->rank);
    if (envelope->tag != MPI_ANY_TAG)
        field_set_integer(lua, "tag", envelope->tag);

    int peer = communicator_peer(communicator, envelope->member, envelope->peer);
    if (peer < 0)
        return;
    field_set_integer(lua, "peer", envelope->peer);
    field_set_integer(lua, envelope->receives ? "from" : "to",
                      world_process(world, processes[peer])->rank);
}

static void set_message_entry(lua_State *lua, struct world *world, const struct thread *thread,
                              const struct entry *entry)
{
    bool receives = entry->type == ENTRY_RECEIVE;
    struct message_arguments envelope = {
        .communicator = communicator_find(world, entry->message.context, entry->message.member,
                                          thread->process),
        .member = entry->message.member,
        .peer = entry->message.peer,
        .tag = entry->message.tag,
        .bytes = receives ? entry->message.capacity : (int64_t)entry->payload.bytes,
        .receives = receives,
    };
    if (envelope.communicator)
        set_envelope(lua, world, &envelope);
}

void event_push_call(lua_State *lua, struct world *world, const struct thread *thread,
                     const struct entry *entry)
{
    push_caller(lua, thread, process_site(thread->process, entry->site));
    if (entry->type == ENTRY_COLLECTIVE) {
        const struct communicator *communicator = communicator_find(
            world, entry->collective.context, entry->collective.member, thread->process);
        if (communicator)
            set_communicator(lua, communicator);
    } else if ((entry->type == ENTRY_SEND || entry->type == ENTRY_RECEIVE) &&
               !(entry->flags & ENTRY_INTERNAL)) {
        set_message_entry(lua, world, thread, entry);
    }
}

void event_push_operation(lua_State *lua, const struct world *world,
                          const struct operation *operation)
{
    push_caller(lua, operation->thread, operation->site);
    enum operation_kind kind = operation->class->kind;
    if (kind == OPERATION_SEND || kind == OPERATION_RECEIVE)
        set_envelope(lua, world,
                     &(struct message_arguments){operation->communicator, operation->member,
                                                 operation->peer, operation->tag, operation->bytes,
                                                 kind == OPERATION_RECEIVE});
    else if (operation->communicator)
        set_communicator(lua, operation->communicator);
}

static void set_requests(lua_State *lua, const struct world *world, const struct wait *wait)
{
    lua_createtable(lua, (int)wait->operation_count, 0);
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        event_push_operation(lua, world, wait->operations[i]);
        append(lua);
    }
    lua_setfield(lua, -2, "requests");
}

void event_push_choice(lua_State *lua, const struct world *world, const struct choice *choice)
{
    const struct operation *operation = choice->operation;
    if (operation)
        event_push_operation(lua, world, operation);
    else
        push_caller(lua, choice->thread, choice->site);
    bool is_of_no_call = choice->kind == CHOICE_CLOCK || choice->kind == CHOICE_TASK ||
                         choice->kind == CHOICE_FURTHER;
    if (is_of_no_call ||
        (!operation && choice->kind != CHOICE_START && choice->thread->wait.has_locals))
        field_set_string(lua, "call", choice->name.call);
    if (choice->kind == CHOICE_ANY)
        set_requests(lua, world, &choice->thread->wait);

    field_set_string(lua, "kind", choice_words[choice->kind].name);
    field_set_integer(lua, "ordinal", choice->name.nth);
    field_set_integer(lua, "attempt", choice->name.attempt);
    field_set_integer(lua, "part", choice->part);
    field_set_integer(lua, "default",
                      choice->answer == CHOICE_LATER && choice->option_count > 0
                          ? choice->options[0]
                          : choice->answer);
    field_set_boolean(lua, "poll", operation ? operation->poll : choice->thread->wait.poll);
    lua_createtable(lua, choice->option_count, 0);
    for (int i = 0; i < choice->option_count; i++) {
        lua_pushinteger(lua, choice->options[i]);
        append(lua);
    }
    lua_setfield(lua, -2, "options");
}

void event_append_frames(lua_State *lua, const struct backtrace *backtrace)
{
    for (int i = 0; backtrace && i < backtrace_call_frames(backtrace); i++) {
        if (!backtrace->frames[i].path)
            continue;
        lua_createtable(lua, 0, 2);
        field_set_string(lua, "path", backtrace->frames[i].path);
        field_set_integer(lua, "line", backtrace->frames[i].line);
        append(lua);
    }
}
