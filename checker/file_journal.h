/* file_journal.h: undoes what a run did to files through MPI, so that the next run finds them as
 * this one did. Runs that use files take turns, also across processes, by a lock on the working
 * folder. Files that a program writes only by other means are not covered. */
#ifndef MPISIM_FILE_JOURNAL_H
#define MPISIM_FILE_JOURNAL_H

#include "core/world/observer.h"

#include <glib.h>

/* Serves one run. */
struct file_journal *file_journal_new(void);
void file_journal_free(struct file_journal *journal);
struct observer *file_journal_observer(struct file_journal *journal);

/* A journal of the same files as they are now: rolling it back redoes what this one undoes.
 * NULL if they cannot be copied. */
struct file_journal *file_journal_mirror(const struct file_journal *journal, GError **error);

/* Puts the files back and frees the journal. Call it when the run's processes are gone. */
bool file_journal_roll_back(struct file_journal *journal, GError **error);

#endif
