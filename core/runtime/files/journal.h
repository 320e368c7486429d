/* journal.h: what the files held before a run changed the real ones, so that a later run's view
 * can show that. A file that is only appended to, renamed or removed is not copied if it is large.
 * One that is too large to copy and is overwritten is lost to later runs, which fail if they read
 * it. */
#ifndef MPISIM_JOURNAL_H
#define MPISIM_JOURNAL_H

#include "core/runtime/files/calls.h"

struct journal;

struct journal *journal_new(struct store *store);
void journal_free(struct journal *journal);

/* Keeps what the call may destroy, and returns the answer. */
int journal_serve(struct journal *journal, struct caller *caller);

/* Some change has gone unseen, for this lasting reason. */
void journal_abandon(struct journal *journal, const char *reason);

bool journal_is_empty(const struct journal *journal);

/* Makes a new view show the files as they were, or sets its failure. */
void journal_rewind(const struct journal *journal, struct view *view);

#endif
