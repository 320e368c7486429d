/* binding.h: MPI's C interface as a Lua module, with no opinion of its own.
 * Handles and addresses are integers. scenarios/lib/rank/ builds the users' interface on it. */
#ifndef MPISIM_LUA_BINDING_H
#define MPISIM_LUA_BINDING_H

#include <lua.h>

/* The coroutine that made the latest call. */
extern lua_State *binding_caller;

int binding_open(lua_State *lua);

#endif
