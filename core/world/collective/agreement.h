/* agreement.h: checks that the members of a collective made calls that fit together.
 * A different call or root stops the run. Other clashes set instance->error, so that they reach the
 * program's error handler. */
#ifndef MPISIM_WORLD_COLLECTIVE_AGREEMENT_H
#define MPISIM_WORLD_COLLECTIVE_AGREEMENT_H

#include "core/world/collective/instance.h"

/* Compares a member with those before it. False if it has stopped the run. */
bool agreement_admit(struct world *world, const struct member *member);

/* For a member with a receive table, once its sources have entered. */
void agreement_check_sources(struct world *world, const struct member *receiver);

/* Once all have entered: finds data in a send table that its receiver does not expect. */
void agreement_check_surplus(struct world *world, struct instance *instance);

#endif
