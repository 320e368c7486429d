/* printing.h: whether this rank has printed anything in its present turn.
 * The simulator places output by the turn in which it finds it, so a rank may run ahead of it only
 * while it has printed nothing. */
#ifndef MPISIM_PRINTING_H
#define MPISIM_PRINTING_H

#include <stdbool.h>

/* Call it while the streams are still the simulator's pipes. */
void printing_setup(void);

/* True also if that cannot be told. */
bool printing_is_pending(void);

#endif
