/* callers.h: what the synchronisation in a piece of code has to do with the program. */
#ifndef MPISIM_THREAD_CALLERS_H
#define MPISIM_THREAD_CALLERS_H

#include "core/common/base.h"

enum caller_kind {
    CALLER_PROGRAM, /* it orders threads, and which of them wins a race matters */
    CALLER_LIBRARY, /* it orders them, but only guards the state of a language's runtime */
    CALLER_POOL,    /* the same, and its own threads share nothing with the program */
    CALLER_OPENMP,  /* it carries out constructs, whose order is known from elsewhere */
};

/* Needs link_lock. */
enum caller_kind caller_kind_of(const void *address);

#endif
