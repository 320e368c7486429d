/* steps.h: tells in numbered steps how a schedule leads to a finding. */
#ifndef MPISIM_STEPS_H
#define MPISIM_STEPS_H

#include "checker/findings/diagnostic.h"
#include "checker/order/event_log.h"
#include "checker/schedule/schedule.h"

/* Tells the choices of the run that differ from their defaults. */
void steps_tell_deviations(struct diagnostic *diagnostic, const struct event_log *event_log);

/* Tells the first choice of the run that a run without the finding answered otherwise. */
void steps_tell_contrast(struct diagnostic *diagnostic, const struct event_log *event_log,
                         const GArray *passing_answers);

#endif
