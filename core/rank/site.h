/* site.h: numbers the places from which this process calls MPI, and describes each to the
 * simulator once. A call from a library is told apart by the program's nearest frame too. */
#ifndef MPISIM_RANK_SITE_H
#define MPISIM_RANK_SITE_H

#include "core/rank/call.h"
#include "core/rank/stack.h"

void site_setup(void);

site_id site_of_call(const struct call *call);

/* A new site with these frames, less mpisim's own. Allocates nothing but shared memory. */
site_id site_of_stack(const char *call_name, const struct stack *stack);

/* The site of a code address that is not an MPI call, such as a load or a call of free. */
site_id site_of_address(const void *return_address);

struct script_position {
    const char *file; /* must stay the same text for as long as it stays at this address */
    int line;
};

/* For interpreters: `locate` says which line of script is calling, or returns false. With
 * `keeps_caller`, the machine code that made the call is shown as well. */
typedef bool script_locator(struct script_position *position);
EXPORT void mpisim_locate_scripts(script_locator *locate, bool keeps_caller);

/* The script's line alone, or 0 if no script is running. */
site_id site_of_script(void);

/* For interpreters: the script has raised an error. Reports it, and ends the process. */
EXPORT _Noreturn void mpisim_script_fails(const char *message);

#endif
