/* recording.h: feeds the reader of the logs that `mpisim record` takes from a real MPI. */
#ifndef MPISIM_FUZZ_RECORDING_H
#define MPISIM_FUZZ_RECORDING_H

#include <glib.h>

/* The input is laid over a sound log by exclusive or, so that seeds outlive changes of the format.
 * The log goes into the current folder. */
void recording_feed(const GByteArray *input);

#endif
