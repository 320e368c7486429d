/* sampler.h: makes samples one after another, here or on workers, with their results in order.
 * It keeps the ways to new features, and shakes on from there. A sample builds only on those well
 * before it, so no result depends on the number of jobs. */
#ifndef MPISIM_SAMPLER_H
#define MPISIM_SAMPLER_H

#include "checker/explore/sampling/sample.h"

struct sampler;

/* What is known of the default run. The sampler keeps none of it. */
struct default_run {
    const struct run *run;
    const struct event_log *event_log;
    const GArray *alternatives; /* or NULL */
    const struct survey *survey;
};

/* `options` needs only the runner, the seed and the shard. */
struct sampler *sampler_new(struct sample_options options, struct default_run first, int jobs);
void sampler_free(struct sampler *sampler);

struct coverage *sampler_coverage(const struct sampler *sampler);

/* Works for a moment, on at most `wanted` further samples. Returns the next in order, which the
 * caller frees, or NULL if that is not there yet. The coverage has its marks, and it has
 * answers only if its findings are not settled, or it has one of the first few outputs. */
struct sample *sampler_work(struct sampler *sampler, uint64_t wanted);

/* Findings like those of this sample need no further look. */
void sampler_settle(struct sampler *sampler, const struct sample *sample);

/* From now on, one run at a time. */
void sampler_dismiss_workers(struct sampler *sampler);

#endif
