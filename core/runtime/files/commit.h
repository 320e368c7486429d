/* commit.h: gives the real files the changes of a view.
 * They are made in the run's own order, and a file is replaced whole wherever its owner and its
 * links allow. So whenever this is cut short, no file is lost that the run did not give up. */
#ifndef MPISIM_COMMIT_H
#define MPISIM_COMMIT_H

#include "core/runtime/files/view.h"

/* Stops at the first change that cannot be made. */
bool commit_view(const struct view *view, GError **error);

#endif
