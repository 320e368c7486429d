/* line_prefix.h: an output sink that puts the rank before each line, as real launchers can. */
#ifndef MPISIM_LINE_PREFIX_H
#define MPISIM_LINE_PREFIX_H

#include "core/runtime/runtime.h"

/* In `pattern`, %r is the rank and %s the stream's name. Both arguments must outlive the sink. */
struct output_sink *line_prefix_new(const char *pattern, struct output_sink *next);

/* Accepts NULL. */
void line_prefix_free(struct output_sink *sink);

#endif
