/* lenient_chooser.h: the chooser that gives a schedule's answers as far as they can be met.
 * It waits for one that is not possible yet only while something else can move, and then takes the
 * default. So a schedule can lose any stretch of its answers, and still lead somewhere. */
#ifndef MPISIM_LENIENT_CHOOSER_H
#define MPISIM_LENIENT_CHOOSER_H

#include "checker/schedule/schedule.h"

/* Add its chooser to the setup of one run. */
struct lenient_chooser {
    struct chooser chooser;
    GArray *sorted;
};

void lenient_chooser_init(struct lenient_chooser *lenient_chooser, const GArray *answers);
void lenient_chooser_clear(struct lenient_chooser *lenient_chooser);

#endif
