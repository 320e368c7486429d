/* mutate.h: small random changes to an input. */
#ifndef MPISIM_FUZZ_MUTATE_H
#define MPISIM_FUZZ_MUTATE_H

#include "core/common/base.h"

#include <glib.h>

/* From 0 to `count` - 1; or 0 if there are none. */
guint mutate_pick(GRand *random_chooser, size_t count);

/* Changes one number of 1, 2, 4 or 8 bytes, mostly to a value at some edge. */
void mutate_number(void *data, size_t bytes, GRand *random_chooser);

void mutate_text(GByteArray *text, GRand *random_chooser);

#endif
