/* names.h: the calls that make, move and remove names, as a view answers them.
 * Each returns 0 or the errno that the kernel would give. */
#ifndef MPISIM_NAMES_H
#define MPISIM_NAMES_H

#include "core/runtime/files/calls.h"

/* Makes a file of the type in `mode` at the call's place, under the caller's umask. `text` is that
 * of a symbolic link. A socket is left for the caller to bind. */
int names_make(struct view *view, struct file_call *call, mode_t mode, const char *text);

int names_link(struct view *view, struct file_call *call);
int names_rename(struct view *view, struct file_call *call);
int names_remove(struct view *view, struct file_call *call);

#endif
