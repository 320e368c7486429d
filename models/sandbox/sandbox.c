#include "models/sandbox/sandbox.h"

#include "core/system/files.h"
#include "core/system/interruption.h"
#include "core/system/shipped.h"

#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/time.h>

enum {
    FILE_MEBIBYTES = 16,
    MEMORY_MEBIBYTES = 256,
    STEP_LIMIT = 100 * 1000 * 1000, /* Lua instructions in one call */
    STEPS_BETWEEN_CHECKS = 10000,
    TICK_US = 50000,
    SECONDS_LIMIT = 3, /* of computing in one call */
    TICK_LIMIT = SECONDS_LIMIT * G_USEC_PER_SEC / TICK_US,
};

/* One instruction, such as a pattern match, can take for ever. So a timer watches the call too. */
static struct watchdog {
    bool is_set;                /* in this process */
    lua_State *volatile worker; /* during a call */
    volatile int ticks;
    volatile bool allocates, is_overdue;
    sigjmp_buf escape;
} watchdog;

/* The name under which models/sandbox/script.lua loads the user's text. */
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
    watchdog.allocates = true;
    block = g_realloc(block, new_bytes);
    watchdog.allocates = false;
    return block;
}

static void count_steps(lua_State *lua, lua_Debug *event)
{
    struct sandbox *sandbox = NULL;
    lua_getallocf(lua, (void **)&sandbox);
    if (!watchdog.is_overdue && sandbox->steps_left > STEPS_BETWEEN_CHECKS) {
        sandbox->steps_left -= STEPS_BETWEEN_CHECKS;
        return;
    }
    /* Every later instruction fails too, so pcall cannot keep the loop alive. */
    lua_sethook(lua, count_steps, LUA_MASKCOUNT, 1);
    lua_pushfstring(lua, "runaway loop: stopped after %d Lua instructions", STEP_LIMIT);
    lua_error(lua);
}

/* An overdue call fails at its next instruction. If that never comes, it is stuck in Lua's own
 * library, which holds nothing that must be given back. */
static void tick(int signal)
{
    if (!watchdog.worker || watchdog.allocates)
        return;
    if (watchdog.is_overdue)
        siglongjmp(watchdog.escape, 1);
    /* Short calls go on after a signal, since the report needs some. */
    if (++watchdog.ticks > (interruption_signal() ? 2 : TICK_LIMIT)) {
        watchdog.is_overdue = true;
        lua_sethook(watchdog.worker, count_steps, LUA_MASKCOUNT, 1);
    }
}

static void forget_timer(void)
{
    watchdog.is_set = false;
}

static void set_timer(void)
{
    watchdog.is_set = true;
    pthread_atfork(NULL, NULL, forget_timer);
    sigaction(SIGVTALRM,
              &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART | SA_NODEFER}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
}

static int resume(struct sandbox *sandbox, int arguments)
{
    if (!watchdog.is_set)
        set_timer();
    watchdog.ticks = 0;
    watchdog.is_overdue = false;
    if (sigsetjmp(watchdog.escape, false) != 0)
        return LUA_ERRRUN;
    watchdog.worker = sandbox->worker;
    return lua_resume(sandbox->worker, sandbox->lua, arguments, &(int){0});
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
    int status = resume(sandbox, arguments);
    watchdog.worker = NULL;
    sandbox->steps_left = 0;
    if (watchdog.is_overdue && status != LUA_OK && interruption_signal())
        return refuse_at(error, sandbox->path, MAX(script_line(sandbox->worker), 1),
                         "the script was still computing: %s", interruption_reason());
    if (watchdog.is_overdue && status != LUA_OK)
        return refuse_at(error, sandbox->path, MAX(script_line(sandbox->worker), 1),
                         "the script computes too long: stopped after %d seconds in one call",
                         SECONDS_LIMIT);
    if (watchdog.is_overdue)
        lua_sethook(sandbox->worker, count_steps, LUA_MASKCOUNT, STEPS_BETWEEN_CHECKS);
    if (status != LUA_OK)
        return explain(sandbox, status, error);
    lua_settop(sandbox->worker, results);
    lua_xmove(sandbox->worker, sandbox->lua, results);
    return true;
}
