/* habits.h: a library's legal habits, as a model. The programs in litmus/habits measure them, and
 * observe lines of the form "KEY = VALUE" or "TABLE.KEY = VALUE". */
#ifndef MPISIM_HABITS_H
#define MPISIM_HABITS_H

#include "tools/conform/litmus_test.h"

#include <jansson.h>

/* An object with the model's keys, from what the measurements saw. The values are
 * numbers, booleans, objects and the string "math.huge". */
json_t *habits_gather(const GPtrArray *measurements, const struct library *library);

/* The text of the model file, which also says what could not be measured. The caller frees it. */
char *habits_to_model(json_t *habits, const GPtrArray *measurements, const struct library *library);

#endif
