/* survey.h: what SimGrid says of a platform: its hosts, and the routes between them.
 * Loading SimGrid takes longer than most small runs, so its answers are kept in the user's cache,
 * and it is loaded only for a question that no earlier run on that platform has asked. */
#ifndef MPISIM_SURVEY_H
#define MPISIM_SURVEY_H

#include "core/sim/engine.h"

struct survey;

/* With `starts_engine`, SimGrid is loaded whatever is known. A process may open one survey. */
struct survey *survey_open(const struct engine_platform *platform, bool starts_engine,
                           GError **error);

/* Stores what it has learned, if it can. */
void survey_close(struct survey *survey);

/* These answer as the engine does. */
int survey_host_count(const struct survey *survey);
const char *survey_host_name(const struct survey *survey, int host);
double survey_host_flops(const struct survey *survey, int host);
bool survey_route(struct survey *survey, int from_host, int to_host, struct route *route);

#endif
