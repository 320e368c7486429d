/* subject.h: what the current call works on, which goes with each of its findings. */
#ifndef MPISIM_RANK_SUBJECT_H
#define MPISIM_RANK_SUBJECT_H

#include "core/rank/call/object.h"

/* The communicator of a communicator, window or file. All zeros for any other object, or NULL. */
struct call_subject subject_of_object(const struct object *object);

/* For the call at `site`: the message that the current call is busy with, or else its object. */
struct call_subject subject_at(site_id site);

#endif
