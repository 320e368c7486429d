/* event.h: calls, messages and choices as the Lua tables that a director's rules look at.
 * Each function pushes one. scenarios/annotations/director.lua lists the fields. */
#ifndef MPISIM_EVENT_H
#define MPISIM_EVENT_H

#include "checker/symbols/symbols.h"
#include "core/world/engine/operation.h"

#include <lua.h>

void event_push_call(lua_State *lua, struct world *world, const struct thread *thread,
                     const struct entry *entry);
void event_push_operation(lua_State *lua, const struct world *world,
                          const struct operation *operation);
void event_push_choice(lua_State *lua, const struct world *world, const struct choice *choice);

/* Appends a table with the path and line of each frame to the list on top of the stack. */
void event_append_frames(lua_State *lua, const struct backtrace *backtrace);

/* These set a field of the table on top of the stack. */
void field_set_integer(lua_State *lua, const char *key, int64_t value);
void field_set_string(lua_State *lua, const char *key, const char *value);
void field_set_boolean(lua_State *lua, const char *key, bool value);

#endif
