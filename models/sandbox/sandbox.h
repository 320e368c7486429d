/* sandbox.h: a Lua state for one user's script, with bounds on its time and memory.
 * mpisim's own modules load the script, and give it an environment without input or output. */
#ifndef MPISIM_SANDBOX_H
#define MPISIM_SANDBOX_H

#include "core/common/base.h"

#include <glib.h>
#include <lua.h>

struct sandbox {
    lua_State *lua;
    lua_State *worker; /* runs each call, so that the stack of a failed one is left to read */
    const char *path;
    size_t bytes;
    int64_t steps_left;
};

/* Returns the text of a script, for the caller to free. */
char *sandbox_read(const char *path, GError **error);

/* `path` names the script in errors, and must outlive the result. */
struct sandbox *sandbox_new(const char *path);
void sandbox_free(struct sandbox *sandbox);

/* Pushes one of mpisim's modules, such as "models.sandbox.model". */
bool sandbox_require(struct sandbox *sandbox, const char *module, GError **error);

/* Like lua_pcall on sandbox->lua. An error gives the script's line. Calls do not nest, and after
 * a failure no other may follow. */
bool sandbox_call(struct sandbox *sandbox, int arguments, int results, GError **error);

#endif
