/* outliers.h: predictions in groups, the most unusual first.
 * A group has those that would give one place of the program a message with one trait: its sender,
 * call stack, tag, size, phase, cause, or the value or scale of one of its first words. The less
 * often that place met the trait in the default run, the more unusual is the group. */
#ifndef MPISIM_OUTLIERS_H
#define MPISIM_OUTLIERS_H

#include "checker/explore/sampling/predictions.h"

struct outliers;

/* The predictions must outlive it. */
struct outliers *outliers_new(const struct predictions *predictions,
                              const struct event_log *event_log, const struct survey *survey);
void outliers_free(struct outliers *outliers);

/* Appends the answers of the run with that number: each message of one group comes as early as it
 * can, or polls keep failing. The groups come in order, and then again with other parts of them.
 * False if there are no groups. */
bool outliers_hasten(const struct outliers *outliers, uint64_t number, uint64_t seed,
                     GArray *answers);

/* The same for a run in which some of the default run's polls fail for longer than a usual limit on
 * tries. False once each poll has had its run. */
bool outliers_refuse(const struct outliers *outliers, uint64_t number, GArray *answers);

/* The sends of an unusual group, as a set of delayer_name; or NULL. The caller unrefs it. */
GHashTable *outliers_sends(const struct outliers *outliers, uint64_t seed);

#endif
