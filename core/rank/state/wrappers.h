/* wrappers.h: what the libraries of other ABIs need to know of state.h. */
#ifndef MPISIM_STATE_WRAPPERS_H
#define MPISIM_STATE_WRAPPERS_H

#include "core/common/base.h"

/* A wrapper's frame is then hashed with the program's, so it should hold nothing stale. */
EXPORT bool mpisim_state_is_hashed(void);

#endif
