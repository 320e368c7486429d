/* lua_program.h: a scenario as the PROGRAM of a command. */
#ifndef MPISIM_LUA_PROGRAM_H
#define MPISIM_LUA_PROGRAM_H

#include "core/runtime/runtime.h"

/* The scenario that PROGRAM names, seen from `directory` (or NULL): a Lua file, or failing that one
 * of the library's. NULL if it names none. The caller frees the path. */
char *lua_program_find(const char *name, const char *directory);

/* Like program_open. argv[0] is replaced by the scenario at `path`. */
void lua_program_open(struct program *program, const char *path, char *const *argv,
                      const char *directory);

#endif
