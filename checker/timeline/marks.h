/* marks.h: the moments of a timeline that a diagnostic is about. */
#ifndef MPISIM_MARKS_H
#define MPISIM_MARKS_H

#include "checker/findings/diagnostic.h"
#include "checker/timeline/timeline.h"

/* An index of a closed timeline. */
struct marks;

struct marks *marks_new(const struct timeline *timeline);
void marks_free(struct marks *marks);

/* {"step": MOMENT, "locations": [{"sure": MOMENTS, "possible": MOMENTS}]}, with the locations of
 * diagnostic_to_json. Where the run does not tell which of a rank's calls on a line is meant, all
 * that may be are `possible`. */
json_t *marks_to_json(const struct marks *marks, const struct diagnostic *diagnostic);

#endif
