/* transcribe.h: from the notes of a rank to the lines of a schedule. */
#ifndef MPISIM_RECORD_TRANSCRIBE_H
#define MPISIM_RECORD_TRANSCRIBE_H

#include "tools/record/logs.h"

/* Appends the lines to `text`, and adds the number of answers to `count`. */
bool transcribe(const struct log *log, GString *text, uint64_t *count, GError **error);

#endif
