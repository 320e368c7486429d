/* site.h: numbers the places from which this process calls MPI, and describes each to the
 * simulator once. A place is a whole call stack, so the callers of a wrapper are told apart. */
#ifndef MPISIM_RANK_SITE_H
#define MPISIM_RANK_SITE_H

#include "core/rank/call/call.h"
#include "core/rank/call/stack.h"

void site_setup(void);

site_id site_of_call(const struct call *call);

/* The same for a function of the C library, in which no interpreter may be asked for its line. */
site_id site_of_wrapper(const struct call *call);

/* A new site with these frames, less mpisim's own, and with a script's lines in place of its
 * interpreter's. Allocates nothing but shared memory. */
site_id site_of_stack(const char *call_name, const struct stack *stack);

/* The site of a code address that is not an MPI call, such as a load or a call of free. */
site_id site_of_address(const void *return_address);

enum { SCRIPT_FRAME_LIMIT = 64 };

/* The texts must stay the same for as long as they stay at these addresses. */
struct script_frame {
    const char *file, *function; /* the function may be NULL, and has no spaces */
    intptr_t line;
};

struct script_stack {
    int count;
    struct script_frame frames[SCRIPT_FRAME_LIMIT]; /* innermost first */
};

/* For interpreters: `locate` gives the lines of script that are calling, or NULL. `interpreter` is
 * an address in the interpreter's module: the machine code that it has called is shown as well.
 * If it is NULL, none is. */
typedef struct script_stack *script_locator(void);
EXPORT void mpisim_locate_scripts(script_locator *locate, const void *interpreter);

/* The script's lines alone, or 0 if no script is running. */
site_id site_of_script(void);

/* For interpreters: the script has raised an error. Reports it, and ends the process. */
EXPORT _Noreturn void mpisim_script_fails(const char *message);

/* The script loads or stores these bytes, at its current line. */
EXPORT void mpisim_script_access(void *address, int64_t bytes, bool is_store);

#endif
