#include "scenarios/director/host.h"

#include "checker/rules/rule.h"
#include "checker/schedule/words.h"
#include "core/world/engine/communicator.h"
#include "scenarios/director/event.h"
#include "scenarios/director/latch.h"

#include <lauxlib.h>

static struct director *director_of(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

static bool *applied_flag(lua_State *lua, int index)
{
    lua_Integer rule = luaL_checkinteger(lua, index);
    luaL_argcheck(lua, rule >= 0 && rule <= DIRECTOR_RULE_LIMIT, index, "no such rule");
    return &director_of(lua)->tally->applied[rule];
}

static int mark_applied(lua_State *lua)
{
    *applied_flag(lua, 1) = true;
    return 0;
}

static int was_applied(lua_State *lua)
{
    lua_pushboolean(lua, *applied_flag(lua, 1));
    return 1;
}

static int delay(lua_State *lua)
{
    director_of(lua)->order.delay += luaL_checkinteger(lua, 1);
    return 0;
}

static int kill_process(lua_State *lua)
{
    director_of(lua)->order.kill = true;
    return 0;
}

static int hold(lua_State *lua)
{
    struct director *director = director_of(lua);
    struct directive *order = &director->order;
    if (!order->latch)
        order->latch = latch_new(&director->latches, (struct thread *)order->thread, order->send);
    order->latch->holds++;
    lua_pushlightuserdata(lua, order->latch);
    return 1;
}

static int release(lua_State *lua)
{
    struct director *director = director_of(lua);
    latch_release(director->chooser.world, lua_touserdata(lua, 1), director->order.thread->clock);
    return 0;
}

/* The source by which the receive at hand knows a rank of MPI_COMM_WORLD, or nil. */
static int source_of(lua_State *lua)
{
    const struct director *director = director_of(lua);
    const struct operation *receive = director->order.choice->operation;
    const struct communicator *communicator = receive->communicator;
    int rank = (int)luaL_checkinteger(lua, 1);
    /* Most often the two numbers are equal, so the search starts there. */
    for (int step = 0; step < communicator->size; step++) {
        int source = (int)(((int64_t)rank + step) % communicator->size);
        int member = communicator_peer(communicator, receive->member, source);
        if (member >= 0 &&
            world_process(director->chooser.world, communicator->processes[member])->rank == rank) {
            lua_pushinteger(lua, source);
            return 1;
        }
    }
    return 0;
}

static struct host_name host_name_at(lua_State *lua, int index)
{
    if (lua_type(lua, index) == LUA_TSTRING)
        return (struct host_name){.name = g_intern_string(lua_tostring(lua, index))};
    return (struct host_name){.rank = (int)lua_tointeger(lua, index)};
}

static int slow(lua_State *lua)
{
    struct director *director = director_of(lua);
    struct slow_rule rule = {
        .applied = applied_flag(lua, 1),
        .times = luaL_checknumber(lua, 2),
        .ends = {host_name_at(lua, 3), host_name_at(lua, 4)},
        .is_link = !lua_isnil(lua, 4),
    };
    if (!director->started)
        g_array_append_val(director->slowdown.rules, rule);
    return 0;
}

static int frames_of(lua_State *lua)
{
    const struct site *site = lua_touserdata(lua, 1);
    lua_newtable(lua);
    event_append_frames(lua, symbols_backtrace(site));
    return 1;
}

static int write_line(lua_State *lua)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", director_of(lua)->sandbox->path, luaL_checkstring(lua, 1));
    return 0;
}

static void set_classes(lua_State *lua)
{
    lua_createtable(lua, 0, RULE_COUNT);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        field_set_string(lua, rules[rule].name, rules[rule].class);
    lua_setfield(lua, -2, "classes");
}

static void set_choice_kinds(lua_State *lua)
{
    lua_createtable(lua, 0, CHOICE_KINDS);
    for (int kind = 0; kind < CHOICE_KINDS; kind++)
        field_set_boolean(lua, choice_words[kind].name, choice_words[kind].yes_or_no);
    lua_setfield(lua, -2, "yes_or_no");
}

void host_push(struct director *director)
{
    static const luaL_Reg functions[] = {
        {"mark_applied", mark_applied},
        {"was_applied", was_applied},
        {"delay", delay},
        {"kill", kill_process},
        {"hold", hold},
        {"release", release},
        {"source_of", source_of},
        {"slow", slow},
        {"frames_of", frames_of},
        {"write_line", write_line},
        {NULL, NULL},
    };
    lua_State *lua = director->sandbox->lua;
    lua_newtable(lua);
    lua_pushlightuserdata(lua, director);
    luaL_setfuncs(lua, functions, 1);
    field_set_integer(lua, "rule_limit", DIRECTOR_RULE_LIMIT);
    set_classes(lua);
    set_choice_kinds(lua);
}
