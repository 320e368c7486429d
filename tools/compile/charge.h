/* charge.h: the flag of --charge-compute, with which a program counts its work for
 * core/rank/process/compute.h. */
#ifndef MPISIM_COMPILE_CHARGE_H
#define MPISIM_COMPILE_CHARGE_H

#include <glib.h>

/* Whether sources that are compiled on the fly get it; the options of a run may set it. */
extern gboolean charge_sources;

void charge_add_flags(GPtrArray *flags);

/* Replaces the option in a wrapper's command. */
void charge_translate_option(GPtrArray *command);

#endif
