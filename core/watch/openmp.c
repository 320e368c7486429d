/* Any thread of a team may run a `single` block, and mostly the first one does, which hides an MPI
 * call there that only the main thread may make. Here it is always the last one. */
#include "core/common/base.h"

int omp_get_thread_num(void);
int omp_get_num_threads(void);

bool __wrap_GOMP_single_start(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return omp_get_thread_num() == omp_get_num_threads() - 1;
}
