/* consequences.h: findings that the rule table says are superseded. Private to this folder. */
#ifndef MPISIM_CONSEQUENCES_H
#define MPISIM_CONSEQUENCES_H

#include <glib.h>

/* Removes them from the diagnostics of a run. Of two that supersede each other, the earlier stays.
 */
void consequences_drop(GPtrArray *diagnostics);

#endif
