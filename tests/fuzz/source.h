/* source.h: feeds the reader of a call's arguments in the program's source. */
#ifndef MPISIM_FUZZ_SOURCE_H
#define MPISIM_FUZZ_SOURCE_H

#include <glib.h>

/* The input is what follows "MPI_Send(", in a function of this program. */
void source_feed(const GByteArray *input);

#endif
