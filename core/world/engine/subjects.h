/* subjects.h: works out the subject of a location, which a report shows beside any rule. */
#ifndef MPISIM_SUBJECTS_H
#define MPISIM_SUBJECTS_H

#include "core/world/engine/communicator.h"
#include "core/world/engine/operation.h"

struct subject subject_of_operation(const struct operation *operation);

/* From a rank's own account of the call at `site`, which is not trusted. */
struct subject subject_of_call(struct world *world, const struct process *process,
                               const struct site *site, const struct call_subject *told);

/* The location of an earlier call, with what all the messages from there have had in common. */
struct location location_of_earlier(const struct process *process, const struct site *site);

void subjects_note_message(const struct operation *operation);

/* `name` is NULL for a buffer that lies in no variable. */
void subjects_note_variable(struct process *process, const struct site *site, const char *name);

#endif
