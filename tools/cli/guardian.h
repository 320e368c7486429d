/* guardian.h: sees to it that no process of a run outlives mpisim, whatever the ranks have started
 * and however mpisim ends. The work is done in a grandchild, below a keeper (core/system/keeper.h).
 */
#ifndef MPISIM_GUARDIAN_H
#define MPISIM_GUARDIAN_H

/* Returns in the process that does the work. The caller passes signals on to that one, and ends as
 * it has ended. Under a debugger, or if it cannot fork, the caller just goes on by itself. */
void guardian_stand_by(void);

#endif
