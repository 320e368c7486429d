/* gomp_futex.h: on x86-64, libgomp makes its futex calls with an instruction of its own, where no
 * wrapper can stand. Each is replaced by a jump to futex.h. Unlike a trap by seccomp, that needs no
 * signal, is not inherited by children, and works under gdb and valgrind. */
#ifndef MPISIM_GOMP_FUTEX_H
#define MPISIM_GOMP_FUTEX_H

#include "core/common/base.h"

/* For code that is about to create a thread. Returns whether libgomp is part of its module. */
bool gomp_futex_redirect(const void *caller);

#endif
