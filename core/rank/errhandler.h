/* errhandler.h: error handlers. */
#ifndef MPISIM_ERRHANDLER_H
#define MPISIM_ERRHANDLER_H

#include "core/rank/call.h"

/* Calls the handler of `target`, or for NULL the one for errors tied to no object. A fatal handler
 * does not return. */
void errhandler_raise(struct object *target, int error);

#endif
