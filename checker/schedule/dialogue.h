/* dialogue.h: lets a person make the choices of a run, one by one, and take them back. */
#ifndef MPISIM_DIALOGUE_H
#define MPISIM_DIALOGUE_H

#include "checker/schedule/trial.h"

#include <stdio.h>

/* Asks on standard error, and reads `commands`; at their end it takes the defaults. Returns the
 * answers of the last run, which the caller unrefs, or NULL if that was left unfinished. */
GArray *dialogue_hold(struct stage *stage, FILE *commands, unsigned kinds);

#endif
