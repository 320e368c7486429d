/* source.h: the lines of the user's source files, read once each and never freed. */
#ifndef MPISIM_SOURCE_H
#define MPISIM_SOURCE_H

#include "checker/symbols/symbols.h"

#include <glib.h>

/* Empty if the file cannot be read. `path` is interned. */
const GPtrArray *source_lines(const char *path);

/* The frame's line, or NULL. */
const char *source_line(const struct frame *frame);

#endif
