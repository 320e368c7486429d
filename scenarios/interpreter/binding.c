#include "scenarios/interpreter/binding.h"

#include "core/rank/call/site.h"
#include "core/rank/languages/callback.h"
#include "core/rank/process/compute.h"
#include "core/rank/request/poll.h"
#include "scenarios/interpreter/pool.h"

#include <dlfcn.h>
#include <lauxlib.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

lua_State *binding_caller;

/* Every parameter of an MPI function is an integer or a pointer, and so is passed as one word.
 * A function ignores the words that it does not take. */
enum { MOST_PARAMETERS = 12 };
typedef intptr_t word;
typedef int mpi_function(word, word, word, word, word, word, word, word, word, word, word, word);

static word word_at(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TSTRING:
        return (word)lua_tostring(lua, index);
    case LUA_TUSERDATA:
    case LUA_TLIGHTUSERDATA:
        return (word)lua_touserdata(lua, index);
    default:
        return luaL_checkinteger(lua, index);
    }
}

static void *address_at(lua_State *lua, int index)
{
    return (void *)word_at(lua, index); // NOLINT(performance-no-int-to-ptr)
}

static void set_integer(lua_State *lua, const char *key, word value)
{
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

/* Arguments that stand for the address of a cell. The call returns what the OUT cells then hold;
 * the cell of BY_ADDRESS holds the argument after it. No int or pointer has these values. */
#define OUT_INT INTPTR_MIN
#define OUT_HANDLE (INTPTR_MIN + 1)
#define BY_ADDRESS (INTPTR_MIN + 2)

/* Garbage, or the count of instructions, would make every pass of a polling loop look new. */
static void settle(lua_State *lua)
{
    lua_gc(lua, LUA_GCCOLLECT);
    pool_tidy();
    lua_sethook(lua, lua_gethook(lua), lua_gethookmask(lua), lua_gethookcount(lua));
}

static int call(lua_State *lua)
{
    mpi_function *function = lua_touserdata(lua, lua_upvalueindex(1));
    word given[MOST_PARAMETERS], cells[MOST_PARAMETERS], w[MOST_PARAMETERS] = {0};
    int count = 0;
    for (int index = 1, top = lua_gettop(lua); index <= top && count < MOST_PARAMETERS; count++) {
        given[count] = word_at(lua, index++);
        cells[count] = given[count] == BY_ADDRESS ? word_at(lua, index++) : 0;
        w[count] = given[count] <= BY_ADDRESS ? (word)&cells[count] : given[count];
    }
    binding_caller = lua;
    if (mpisim_poll_is_compared())
        settle(lua);
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]);

    lua_settop(lua, 0);
    for (int i = 0; i < count; i++)
        if (given[i] == OUT_INT || given[i] == OUT_HANDLE)
            lua_pushinteger(lua, given[i] == OUT_INT ? (int)cells[i] : cells[i]);
    return lua_gettop(lua);
}

/* find(name): the MPI function of that name. Its errors are fatal, so it returns no code. */
static int find(lua_State *lua)
{
    void *function = dlsym(RTLD_DEFAULT, luaL_checkstring(lua, 1));
    luaL_argcheck(lua, function, 1, "no such MPI function");
    lua_pushlightuserdata(lua, function);
    lua_pushcclosure(lua, call, 1);
    return 1;
}

/* buffer(bytes [, start]): memory, which begins with the string `start`. */
static int new_buffer(lua_State *lua)
{
    size_t bytes = (size_t)luaL_checkinteger(lua, 1), given = 0;
    const char *start = luaL_optlstring(lua, 2, "", &given);
    luaL_argcheck(lua, given <= bytes, 2, "longer than the buffer");
    memcpy(lua_newuserdatauv(lua, bytes, 0), start, given);
    return 1;
}

/* reserve(bytes): the address of memory that lasts, and that the collector does not count. */
static int reserve(lua_State *lua)
{
    void *memory = malloc((size_t)luaL_checkinteger(lua, 1));
    luaL_argcheck(lua, memory, 1, "not enough memory");
    lua_pushlightuserdata(lua, memory);
    return 1;
}

/* read(memory, bytes): a copy, as a string. */
static int read_memory(lua_State *lua)
{
    lua_pushlstring(lua, address_at(lua, 1), (size_t)luaL_checkinteger(lua, 2));
    return 1;
}

/* write(memory, string) */
static int write_memory(lua_State *lua)
{
    size_t bytes = 0;
    const char *data = luaL_checklstring(lua, 2, &bytes);
    memcpy(address_at(lua, 1), data, bytes);
    return 0;
}

/* load and store are read and write for a window's memory, whose accesses may race. */
static int load(lua_State *lua)
{
    binding_caller = lua;
    mpisim_script_access(address_at(lua, 1), luaL_checkinteger(lua, 2), false);
    return read_memory(lua);
}

static int store(lua_State *lua)
{
    binding_caller = lua;
    mpisim_script_access(address_at(lua, 1), (int64_t)lua_rawlen(lua, 2), true);
    return write_memory(lua);
}

/* status(memory): the fields of an MPI_Status, as a table. */
static int read_status(lua_State *lua)
{
    const MPI_Status *status = address_at(lua, 1);
    int bytes = 0;
    binding_caller = lua;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    lua_createtable(lua, 0, 3);
    set_integer(lua, "source", status->MPI_SOURCE);
    set_integer(lua, "tag", status->MPI_TAG);
    set_integer(lua, "bytes", bytes);
    return 1;
}

static int address_of(lua_State *lua)
{
    lua_pushinteger(lua, word_at(lua, 1));
    return 1;
}

static int wall_time(lua_State *lua)
{
    binding_caller = lua;
    lua_pushnumber(lua, MPI_Wtime());
    return 1;
}

static int now(lua_State *lua)
{
    lua_pushnumber(lua, (double)mpisim_clock() / VTIME_SECOND);
    return 1;
}

static int compute(lua_State *lua)
{
    mpisim_compute(luaL_checknumber(lua, 1));
    return 0;
}

static int sleep_for(lua_State *lua)
{
    lua_Integer ns = luaL_checkinteger(lua, 1);
    nanosleep(&(struct timespec){ns / VTIME_SECOND, ns % VTIME_SECOND}, NULL);
    return 0;
}

/* Passes the words to the Lua function that `handle` was given for this kind of callback. That
 * must not raise an error, which would jump over MPI's frames. */
static int call_back(const char *kind, const word *words, int count)
{
    lua_State *lua = binding_caller;
    luaL_checkstack(lua, count + 1, kind);
    lua_getfield(lua, LUA_REGISTRYINDEX, kind);
    for (int i = 0; i < count; i++)
        lua_pushinteger(lua, words[i]);
    lua_call(lua, count, 0);
    binding_caller = lua;
    return MPI_SUCCESS;
}

static int on_copy(const struct attribute_callback *callback, intptr_t *copy, int *keep)
{
    const word words[] = {(word)callback->handle, (word)callback->extra_state, callback->value,
                          (word)copy, (word)keep};
    return call_back("copy", words, COUNT_OF(words));
}

static int on_delete(const struct attribute_callback *callback)
{
    const word words[] = {(word)callback->handle, (word)callback->extra_state, callback->value};
    return call_back("delete", words, COUNT_OF(words));
}

/* adapt(keyval): its callbacks, from `handle`, are called in their own way, and findings place
 * them where the keyval was made. */
static int adapt(lua_State *lua)
{
    static const struct attribute_adapter adapter = {ATTRIBUTE_POINTER, on_copy, on_delete, true};
    mpisim_keyval_adapt((int)luaL_checkinteger(lua, 1), &adapter);
    return 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is MPI_User_function
static void on_reduce(void *in, void *inout, int *count, MPI_Datatype *type)
{
    call_back("reduce", (word[]){(word)in, (word)inout, *count}, 3);
}

/* handle(kind, function): returns the C callback that calls the function. */
static int handle(lua_State *lua)
{
    static const char *const kinds[] = {"copy", "delete", "reduce", NULL};
    const word callbacks[] = {(word)on_copy, (word)on_delete, (word)on_reduce};
    int kind = luaL_checkoption(lua, 1, NULL, kinds);
    lua_setfield(lua, LUA_REGISTRYINDEX, kinds[kind]);
    lua_pushinteger(lua, callbacks[kind]);
    return 1;
}

#define SET_CONSTANT(lua, name) set_integer(lua, #name, (word)MPI_##name)

static void set_constants(lua_State *lua)
{
    SET_CONSTANT(lua, COMM_WORLD);
    SET_CONSTANT(lua, COMM_SELF);
    SET_CONSTANT(lua, COMM_NULL);
    SET_CONSTANT(lua, INFO_NULL);
    SET_CONSTANT(lua, ANY_SOURCE);
    SET_CONSTANT(lua, ANY_TAG);
    SET_CONSTANT(lua, PROC_NULL);
    SET_CONSTANT(lua, ROOT);
    SET_CONSTANT(lua, UNDEFINED);
    SET_CONSTANT(lua, TAG_UB);
    SET_CONSTANT(lua, REQUEST_NULL);
    SET_CONSTANT(lua, BYTE);
    SET_CONSTANT(lua, CHAR);
    SET_CONSTANT(lua, INT);
    SET_CONSTANT(lua, INT64_T);
    SET_CONSTANT(lua, FLOAT);
    SET_CONSTANT(lua, DOUBLE);
    SET_CONSTANT(lua, SUM);
    SET_CONSTANT(lua, PROD);
    SET_CONSTANT(lua, MIN);
    SET_CONSTANT(lua, MAX);
    SET_CONSTANT(lua, REPLACE);
    SET_CONSTANT(lua, LOCK_SHARED);
    SET_CONSTANT(lua, LOCK_EXCLUSIVE);
    SET_CONSTANT(lua, ERRCODES_IGNORE);
    set_integer(lua, "STATUS_BYTES", sizeof(MPI_Status));
    set_integer(lua, "OUT_INT", OUT_INT);
    set_integer(lua, "OUT_HANDLE", OUT_HANDLE);
    set_integer(lua, "BY_ADDRESS", BY_ADDRESS);
}

int binding_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"find", find},        {"adapt", adapt},        {"now", now},
        {"compute", compute},  {"reserve", reserve},    {"buffer", new_buffer},
        {"read", read_memory}, {"write", write_memory}, {"load", load},
        {"store", store},      {"address", address_of}, {"wtime", wall_time},
        {"sleep", sleep_for},  {"handle", handle},      {"status", read_status},
        {NULL, NULL},
    };
    luaL_newlib(lua, functions);
    set_constants(lua);
    return 1;
}
