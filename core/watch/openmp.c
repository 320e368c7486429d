/* Any thread of a team may run a `single` block, and mostly the first one does, which hides an MPI
 * call there that only the main thread may make. Here it is always the last one. */
#include "core/common/base.h"

int omp_get_thread_num(void);
int omp_get_num_threads(void);

/* NOLINTBEGIN(bugprone-reserved-identifier) */

bool __wrap_GOMP_single_start(void)
{
    return omp_get_thread_num() == omp_get_num_threads() - 1;
}

/* The same for clang's library. */
int __wrap___kmpc_single(void *location, int thread)
{
    return __wrap_GOMP_single_start();
}

void __wrap___kmpc_end_single(void *location, int thread)
{
}

/* NOLINTEND(bugprone-reserved-identifier) */
