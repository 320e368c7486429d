/* emulator.h: answers a run's file calls from its view.
 * What the view has not changed is left to the kernel. */
#ifndef MPISIM_EMULATOR_H
#define MPISIM_EMULATOR_H

#include "core/runtime/files/calls.h"

/* It lasts from run to run. */
struct emulator {
    struct view *view;      /* of the present run */
    GHashTable *redirected; /* threads, to the address of the path that each was given */

    /* A descriptor of a real file does not see its copy. If a run writes a file that it has open,
     * later runs copy that file before they read it. */
    GHashTable *copied_early; /* real paths */
    const char *read_stale;   /* one that the present run has added, or NULL */

    bool reaches_out; /* some run has used a port or the like, which only one at a time can */

    /* What a real named pipe gets from outside is there for one run only. */
    bool read_pipe, wrote_pipe; /* in any run so far */
    bool pipes_are_spent;
};

void emulator_init(struct emulator *emulator);
void emulator_clear(struct emulator *emulator);

/* Returns the answer. */
int emulator_serve(struct emulator *emulator, struct caller *caller);

#endif
