/* steps.h: tells in numbered steps how a schedule leads to a finding. */
#ifndef MPISIM_STEPS_H
#define MPISIM_STEPS_H

#include "checker/explore/record.h"
#include "checker/findings/diagnostic.h"
#include "checker/schedule/schedule.h"

/* Tells the choices of the run that differ from their defaults. */
void steps_tell_deviations(struct diagnostic *diagnostic, const struct record *record);

/* Tells the first choice of the run that a run without the finding answered otherwise. */
void steps_tell_contrast(struct diagnostic *diagnostic, const struct record *record,
                         const GArray *passing_answers);

#endif
