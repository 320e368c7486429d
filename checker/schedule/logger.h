/* logger.h: writes down the choices of a run as they are made.
 * It leaves out defaults that do not depend on timing, such as that a send was buffered. */
#ifndef MPISIM_LOGGER_H
#define MPISIM_LOGGER_H

#include "checker/schedule/schedule.h"

struct logger {
    struct observer observer;
    GArray *answers;
    guint limit;          /* it keeps no more answers than this */
    bool has_deviations;  /* some choice did not get its default */
    GHashTable *refusals; /* of each poll: its latest "no", which a further one extends */
};

void logger_init(struct logger *logger, guint limit);
void logger_clear(struct logger *logger);

#endif
