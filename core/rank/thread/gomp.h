/* gomp.h: what the wrappers of GCC's OpenMP calls know. */
#ifndef MPISIM_THREAD_GOMP_H
#define MPISIM_THREAD_GOMP_H

#include "core/common/base.h"

/* Whether the calling thread has come through one of them to start a team. */
bool gomp_is_starting_team(void);

#endif
