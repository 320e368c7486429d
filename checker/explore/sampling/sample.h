/* sample.h: one run that strays far from the default one. Its number settles how. */
#ifndef MPISIM_SAMPLE_H
#define MPISIM_SAMPLE_H

#include "checker/explore/sampling/coverage.h"
#include "checker/explore/sampling/outliers.h"
#include "checker/runner/runner.h"

/* What holds for every sample. */
struct sample_options {
    struct runner *runner;
    struct outliers *outliers;
    struct coverage *coverage;
    uint64_t seed;
    uint64_t shard, shards;            /* from 0 */
    uint64_t operations, steps, polls; /* of the default run, like... */
    vtime duration;
};

/* What the default run and some samples have shown. */
struct sample_memory {
    GHashTable *features, *faults, *outputs;
};

struct sample {
    uint64_t faults; /* as findings_fingerprint */
    uint64_t output; /* as transcript_digest, or 0 if it did not finish */
    bool fails;      /* it came to an end, with an error */
    bool reaches_out;
    GArray *marks;    /* of the coverage */
    GArray *features; /* the new ones */
    GArray *answers;  /* empty unless something is new */
};

void sample_memory_init(struct sample_memory *memory, const struct run *run,
                        const struct event_log *event_log);
void sample_memory_clear(struct sample_memory *memory);

/* Whether its findings or its output are new. Findings stay new until the caller adds them. */
bool sample_memory_add(struct sample_memory *memory, const struct sample *sample);

/* It tells only what is new to the memory, and adds that.
 * `prefix` is NULL, or the answers that lead to a feature, from where the run is shaken. */
struct sample *sample_make(const struct sample_options *options, struct sample_memory *memory,
                           uint64_t number, const GArray *prefix);
void sample_free(struct sample *sample);

/* Whether the sample with that number would take a prefix. */
bool sample_continues(uint64_t number);

#endif
