/* excerpt.h: the moments of a run, of which about a million are kept.
 * The oldest go first, except for chunks that were marked as worth keeping. */
#ifndef MPISIM_EXCERPT_H
#define MPISIM_EXCERPT_H

#include "checker/timeline/moment.h"

#include <glib.h>

enum { EXCERPT_CHUNK = 1 << 14, EXCERPT_CHUNKS = 64 };

struct excerpt;

struct excerpt *excerpt_new(void);

/* How many moments there have been, which is the number of the next. */
int64_t excerpt_total(const struct excerpt *excerpt);

/* Takes over the moment's text, and returns its number. */
int64_t excerpt_append(struct excerpt *excerpt, const struct moment *moment);

/* NULL for MOMENT_NONE, and for a moment that is no longer kept. */
struct moment *excerpt_at(const struct excerpt *excerpt, int64_t number);

/* Asks to keep the chunk of the latest moment; if it is `vital`, its neighbours too. Such wishes
 * get half of the room, and those that are not vital half of that. */
void excerpt_keep(struct excerpt *excerpt, bool vital);

/* Frees the excerpt. Returns the moments that were kept, with a MOMENT_GAP for each part that was
 * not. They now refer to each other by index; to one that is gone, by MOMENT_NONE. */
GArray *excerpt_close(struct excerpt *excerpt);

#endif
