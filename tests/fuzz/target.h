/* target.h: the readers of untrusted bytes that are fuzzed. A target aborts on a fault. */
#ifndef MPISIM_FUZZ_TARGET_H
#define MPISIM_FUZZ_TARGET_H

#include "checker/report/report.h"

struct target {
    const char *name;
    void (*feed)(const GByteArray *input);
    void (*mutate)(GByteArray *input, GRand *random_chooser);
};

/* Exits with the list of names if there is none such. */
const struct target *target_named(const char *name);

/* Aborts if there is no such file. */
GByteArray *target_read_seed(const char *path);

/* Puts the report into every format, and frees it. */
void target_render(struct report *report);

#endif
