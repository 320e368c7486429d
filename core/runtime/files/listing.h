/* listing.h: the entries of a folder that a run has changed.
 * view->listings holds listing after listing, each ended by NULL. A descriptor's position in its
 * folder is an index into that, so nothing has to be known of the descriptor itself. */
#ifndef MPISIM_LISTING_H
#define MPISIM_LISTING_H

#include "core/runtime/files/calls.h"

/* Answers getdents64. */
int listing_read(struct view *view, struct file_call *call);

bool listing_is_empty(struct view *view, struct node *folder);

#endif
