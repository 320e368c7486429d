/* crew.h: threads that make examinations side by side. They mostly wait for other processes. */
#ifndef MPISIM_CREW_H
#define MPISIM_CREW_H

#include "checker/conform/examination.h"

struct crew;

/* Starts on the examinations, in order, `jobs` at a time. */
struct crew *crew_start(const GPtrArray *examinations, const struct library *library, int repeats,
                        int jobs);

/* Returns once that one is finished. */
void crew_await(struct crew *crew, const struct examination *examination);

/* Waits for all. */
void crew_free(struct crew *crew);

#endif
