/* signals.h: what the program's signal handlers have done to the calling thread. */
#ifndef MPISIM_RANK_SIGNALS_H
#define MPISIM_RANK_SIGNALS_H

#include "core/common/base.h"

/* Changes whenever it runs a handler without SA_RESTART, which ends a wait with EINTR. */
uint32_t signals_breaks(void);

#endif
