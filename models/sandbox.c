#include "models/sandbox.h"

#include "core/files/files.h"
#include "core/files/shipped.h"

#include <lauxlib.h>
#include <lualib.h>

enum {
    FILE_MEBIBYTES = 16,
    MEMORY_MEBIBYTES = 256,
    STEP_LIMIT = 100 * 1000 * 1000, /* Lua instructions in one call */
    STEPS_BETWEEN_CHECKS = 10000,
};

/* The name under which models/lib/script.lua loads the user's text. */
#define CHUNK "script"

static void *allocate(void *data, void *block, size_t old_bytes, size_t new_bytes)
{
    struct sandbox *sandbox = data;
    size_t total = sandbox->bytes - (block ? old_bytes : 0) + new_bytes;
    /* Outside a call, Lua could only answer a refusal with abort. */
    if (sandbox->steps_left && total > sandbox->bytes &&
        total > (size_t)MEMORY_MEBIBYTES * FILE_MEBIBYTE)
        return NULL;
    sandbox->bytes = total;
    return g_realloc(block, new_bytes);
}

static void count_steps(lua_State *lua, lua_Debug *event)
{
    struct sandbox *sandbox = NULL;
    lua_getallocf(lua, (void **)&sandbox);
    if (sandbox->steps_left > STEPS_BETWEEN_CHECKS) {
        sandbox->steps_left -= STEPS_BETWEEN_CHECKS;
        return;
    }
    /* Every later instruction fails too, so pcall cannot keep the loop alive. */
    lua_sethook(lua, count_steps, LUA_MASKCOUNT, 1);
    lua_pushfstring(lua, "runaway loop: stopped after %d Lua instructions", STEP_LIMIT);
    lua_error(lua);
}

char *sandbox_read(const char *path, GError **error)
{
    return file_read_text(path, FILE_MEBIBYTES, error);
}

struct sandbox *sandbox_new(const char *path)
{
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_LOADLIBNAME, luaopen_package},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_DBLIBNAME, luaopen_debug},
    };
    struct sandbox *sandbox = g_new0(struct sandbox, 1);
    sandbox->path = path;
    lua_State *lua = sandbox->lua = lua_newstate(allocate, sandbox);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);

    g_autofree char *modules = shipped_path("?.lua");
    lua_getglobal(lua, LUA_LOADLIBNAME);
    lua_pushstring(lua, modules);
    lua_setfield(lua, -2, "path");

    sandbox->worker = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_sethook(sandbox->worker, count_steps, LUA_MASKCOUNT, STEPS_BETWEEN_CHECKS);
    lua_settop(lua, 0);
    return sandbox;
}

void sandbox_free(struct sandbox *sandbox)
{
    if (sandbox)
        lua_close(sandbox->lua);
    g_free(sandbox);
}

bool sandbox_require(struct sandbox *sandbox, const char *module, GError **error)
{
    lua_getglobal(sandbox->lua, "require");
    lua_pushstring(sandbox->lua, module);
    return sandbox_call(sandbox, 1, 1, error);
}

/* Where the script was when the worker failed, or 0. */
static int script_line(lua_State *worker)
{
    enum { DEEPEST_LOOK = 200 };
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_LOOK && lua_getstack(worker, level, &frame); level++)
        if (lua_getinfo(worker, "Sl", &frame) && g_str_equal(frame.short_src, CHUNK))
            return frame.currentline;
    return 0;
}

static bool explain(const struct sandbox *sandbox, int status, GError **error)
{
    const char *cause = lua_tostring(sandbox->worker, -1);
    if (cause && g_str_has_prefix(cause, CHUNK ":"))
        return refuse(error, "%s%s", sandbox->path, cause + strlen(CHUNK));

    int line = script_line(sandbox->worker);
    if (status == LUA_ERRMEM)
        return refuse_at(error, sandbox->path, MAX(line, 1),
                         "the script uses more than its %d MiB of memory", MEMORY_MEBIBYTES);
    return refuse_at(error, sandbox->path, MAX(line, 1), "%s",
                     cause ? cause : "the script raised an error that is not a string");
}

bool sandbox_call(struct sandbox *sandbox, int arguments, int results, GError **error)
{
    lua_xmove(sandbox->lua, sandbox->worker, arguments + 1);
    sandbox->steps_left = STEP_LIMIT;
    int returned = 0;
    int status = lua_resume(sandbox->worker, sandbox->lua, arguments, &returned);
    sandbox->steps_left = 0;
    if (status != LUA_OK)
        return explain(sandbox, status, error);
    lua_settop(sandbox->worker, results);
    lua_xmove(sandbox->worker, sandbox->lua, results);
    return true;
}
