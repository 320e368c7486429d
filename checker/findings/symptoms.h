/* symptoms.h: findings that an earlier error of the same run may well have brought about.
 * A program that got wrong data fails its own check, and one whose call failed goes on without the
 * result. That deserves a note under the error, and no finding of its own. */
#ifndef MPISIM_SYMPTOMS_H
#define MPISIM_SYMPTOMS_H

#include "checker/findings/diagnostic.h"

/* If `later` may be a symptom of the error `cause`, notes it there and returns true. */
bool symptom_absorb(struct diagnostic *cause, const struct diagnostic *later);

#endif
