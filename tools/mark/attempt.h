/* attempt.h: one run or exploration of a submission, by another mpisim that can change no file but
 * its own reports, and is ended at a time limit. */
#ifndef MPISIM_ATTEMPT_H
#define MPISIM_ATTEMPT_H

#include "tools/mark/submission.h"

#include <jansson.h>

struct attempt {
    int status;      /* as mpisim's; EXIT_INCONCLUSIVE if it had to be ended */
    json_t *report;  /* or NULL */
    GString *text;   /* the report for a person, after the program's own standard error */
    GString *output; /* the program's, up to a mebibyte */
    int voices;      /* how many different texts its ranks have printed */
};

/* `words` follow "mpisim", and begin with the command. The JSON report goes to `json`, and rank 0
 * reads the file `input`, or nothing if that is NULL. */
struct attempt attempt_make(const char *const *words, const char *json, const char *input,
                            double seconds);

/* The output of the run that a schedule describes. The caller frees it. */
char *attempt_replay(const char *schedule, double seconds);

void attempt_clear(struct attempt *attempt);

/* The output without blank lines, and with one space for any that follow each other; its lines
 * are sorted if their order does not matter. The caller frees it. */
char *output_normalise(const char *output, bool any_order);

#endif
