/* keeper.h: a process that stands between mpisim and a command, adopts the command's orphans, and
 * ends them all. It outlives mpisim if it must, so even SIGKILL leaves nothing running. */
#ifndef MPISIM_KEEPER_H
#define MPISIM_KEEPER_H

/* Call it between fork and exec. The caller becomes the keeper, and only a new child returns.
 * The keeper ends the command when the socket `line` reaches its end. Once every process is gone,
 * it writes the command's wait status there, as an int, and exits. */
void keeper_insert(int line);

#endif
