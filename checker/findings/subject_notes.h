/* subject_notes.h: says what the calls of a diagnostic work on. Private to this folder. */
#ifndef MPISIM_SUBJECT_NOTES_H
#define MPISIM_SUBJECT_NOTES_H

#include "checker/findings/diagnostic.h"
#include "core/world/interface/subject.h"

/* "communicator", "window" or "file". */
const char *subject_noun(const struct subject *subject);

/* Adds what its words do not say yet. `tallied_sites` has one for each of its spans. */
void subject_notes_add(struct diagnostic *diagnostic, const GPtrArray *tallied_sites);

#endif
