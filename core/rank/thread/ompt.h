/* ompt.h: the tool that LLVM's OpenMP runtime reports to. */
#ifndef MPISIM_THREAD_OMPT_H
#define MPISIM_THREAD_OMPT_H

#include "core/common/base.h"

/* False if there is no such runtime, or it has another tool or none. */
extern bool ompt_is_active;

#endif
