/* reused_process.h: a confined rank that serves one run after another, which spares a fork for
 * each. When it exits with status 0, its memory and registers are put back as they were before its
 * main. It is confined further, so that nothing else about the process can have changed. */
#ifndef MPISIM_REUSED_PROCESS_H
#define MPISIM_REUSED_PROCESS_H

#include "core/wire/channel.h"

/* Returns once for each run, with the position of its lane. A process that cannot be put back
 * serves one run, and exits as any other. */
uint64_t reused_process_serve(struct channel *channel, struct reuse_slot *reuse_slot);

#endif
