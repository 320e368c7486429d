/* survey.h: what the event log leaves out of each operation, and predictions need: its name, and
 * the size and first words of a message. */
#ifndef MPISIM_SURVEY_H
#define MPISIM_SURVEY_H

#include "core/world/interface/observer.h"

enum { SURVEY_WORDS = 8 };

struct surveyed {
    struct ordinal name;
    int64_t bytes;
    uint32_t words[SURVEY_WORDS]; /* of a floating-point number, only the sign and the scale */
};

/* Add its observer to a run. Another run replaces what it has. */
struct survey {
    struct observer observer;
    GArray *operations;
    uint64_t polls; /* as in struct run_limit */
    bool has_ended;
};

void survey_init(struct survey *survey);
void survey_clear(struct survey *survey);

/* By its index in the event log of the same run. NULL if the run was too long to keep it. */
const struct surveyed *survey_at(const struct survey *survey, int operation);

#endif
