/* sample_worker.h: a worker that makes the samples it is asked for, in rising order. */
#ifndef MPISIM_SAMPLE_WORKER_H
#define MPISIM_SAMPLE_WORKER_H

#include "checker/explore/sampling/sample.h"
#include "checker/explore/worker_process.h"

bool sample_worker_start(struct helper *worker, const struct sample_options *options,
                         struct sample_memory *memory, int seat);

void sample_worker_assign(const struct helper *worker, uint64_t number, const GArray *prefix);

/* NULL if the worker has died. The answers have no sites. */
struct sample *sample_worker_collect(const struct helper *worker);

#endif
