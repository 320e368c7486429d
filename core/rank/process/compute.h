/* compute.h: charges virtual time for computation, by counting it and not by a real clock. */
#ifndef MPISIM_COMPUTE_H
#define MPISIM_COMPUTE_H

#include "core/rank/transport/link.h"

/* The basic blocks that this thread has run in code built with --charge-compute, not yet charged.
 */
extern THREAD_LOCAL uint64_t compute_blocks;

void compute_charge_blocks(void);

/* Advances the calling thread's clock by the time that its host needs for so many operations. */
EXPORT void mpisim_compute(double flops);

/* That clock, also outside MPI. */
EXPORT vtime mpisim_clock(void);

/* The compiler's -fsanitize-coverage=trace-pc calls it in every basic block. */
EXPORT void __sanitizer_cov_trace_pc(void); // NOLINT(bugprone-reserved-identifier)

#endif
