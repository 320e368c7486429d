/* mpisim-lua DATA SCRIPT JOB [ARGS]: one rank of a scenario. It is an ordinary MPI program, whose
 * calls DATA/scenarios/lib/rank.lua makes. JOB is "" for the first job. */
#include "core/rank/call/site.h"
#include "core/rank/startup/startup.h"
#include "core/system/files.h"
#include "scenarios/interpreter/binding.h"
#include "scenarios/interpreter/pool.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

enum {
    ARGUMENTS_BEFORE_USERS = 4,
    STEP_LIMIT = 1000 * 1000 * 1000, /* Lua instructions between two MPI calls */
    STEPS_BETWEEN_CHECKS = 10000,
    DEEPEST_LOOK = 200,
    SCRIPT_MEBIBYTES = 16,
};

static struct {
    const char *path;
    int resting_line; /* where calls come from while none of the script's functions is running */
    int64_t steps;
} script;

static struct script_stack *locate(void)
{
    static struct script_stack stack;
    script.steps = 0;
    stack.count = 0;
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_LOOK && stack.count < SCRIPT_FRAME_LIMIT &&
                        lua_getstack(binding_caller, level, &frame);
         level++)
        if (lua_getinfo(binding_caller, "S", &frame) && strcmp(frame.source, "=script") == 0 &&
            lua_getinfo(binding_caller, "l", &frame))
            stack.frames[stack.count++] =
                (struct script_frame){script.path, NULL, frame.currentline};
    if (stack.count == 0)
        stack.frames[stack.count++] = (struct script_frame){script.path, NULL, script.resting_line};
    return &stack;
}

static _Noreturn void fail_with(lua_State *lua, const char *message)
{
    binding_caller = lua;
    mpisim_script_fails(message);
}

static int fail(lua_State *lua)
{
    fail_with(lua, luaL_checkstring(lua, 1));
}

static int script_text(lua_State *lua)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = file_read_text(script.path, SCRIPT_MEBIBYTES, &error);
    if (!text)
        fail_with(lua, error->message);
    lua_pushstring(lua, text);
    return 1;
}

static int rest_at(lua_State *lua)
{
    script.resting_line = (int)luaL_checkinteger(lua, 1);
    return 0;
}

static int exit_process(lua_State *lua)
{
    binding_caller = lua;
    exit((int)luaL_checkinteger(lua, 1));
}

static void count_steps(lua_State *lua, lua_Debug *event)
{
    script.steps += STEPS_BETWEEN_CHECKS;
    if (script.steps > STEP_LIMIT)
        fail_with(lua, lua_pushfstring(lua, "runaway loop: no MPI call in %d Lua instructions",
                                       STEP_LIMIT));
}

static int open_process(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"fail", fail},
                                         {"script_text", script_text},
                                         {"rest_at", rest_at},
                                         {"exit", exit_process},
                                         {NULL, NULL}};
    luaL_newlib(lua, functions);
    return 1;
}

/* Returns the function of scenarios/lib/rank.lua. */
static int load_library(lua_State *lua)
{
    const char *folder = lua_tostring(lua, 1);
    luaL_openlibs(lua);
    luaL_requiref(lua, "mpisim.binding", binding_open, false);
    luaL_requiref(lua, "mpisim.process", open_process, false);

    lua_getglobal(lua, LUA_LOADLIBNAME);
    lua_getfield(lua, -1, "path");
    lua_pushfstring(lua, "%s/?.lua;%s", folder, lua_tostring(lua, -1));
    lua_setfield(lua, -3, "path");

    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "scenarios.lib.rank");
    lua_call(lua, 1, 1);
    return 1;
}

/* Leaves that function on the stack of a new state, or else an error message. */
void mpisim_before_fork(char **argv)
{
    lua_State *lua = binding_caller = lua_newstate(pool_allocate, NULL);
    lua_pushcfunction(lua, load_library);
    lua_pushstring(lua, argv[1]);
    lua_pcall(lua, 1, 1, 0);
    /* This puts off the ranks' first collection, which makes each copy the whole heap. */
    lua_gc(lua, LUA_GCCOLLECT);
}

static void push_words(lua_State *lua, char **argv)
{
    lua_newtable(lua);
    for (int i = 0; argv[i]; i++) {
        lua_pushstring(lua, argv[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

int main(int argc, char **argv)
{
    if (argc < ARGUMENTS_BEFORE_USERS) {
        fputs("run a scenario with `mpisim run SCENARIO.lua`\n", stderr);
        return 2;
    }
    if (!binding_caller)
        mpisim_before_fork(argv);
    lua_State *lua = binding_caller;
    script.path = argv[2];
    script.resting_line = 1;
    lua_sethook(lua, count_steps, LUA_MASKCOUNT, STEPS_BETWEEN_CHECKS);
    mpisim_locate_scripts(locate, NULL);

    bool is_loaded = lua_isfunction(lua, -1);
    if (is_loaded)
        push_words(lua, argv);
    if (!is_loaded || lua_pcall(lua, 1, 0, 0) != LUA_OK)
        fail_with(lua, luaL_tolstring(lua, -1, NULL));
    /* The state is left open: requests that the script lost still own their buffers. */
    return 0;
}
