/* interactive_chooser.h: lets a person make the choices of a run, one by one, and take them back.
 */
#ifndef MPISIM_INTERACTIVE_CHOOSER_H
#define MPISIM_INTERACTIVE_CHOOSER_H

#include "checker/runner/runner.h"

#include <stdio.h>

/* Asks on standard error, and reads `commands`; at their end it takes the defaults. Returns the
 * answers of the last run, which the caller unrefs, or NULL if that was left unfinished. */
GArray *interactive_chooser_hold(struct runner *runner, FILE *commands, bool asks_buffering);

#endif
