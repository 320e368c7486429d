/* litmus_test.h: one litmus program on the library under test, and the verdict. */
#ifndef MPISIM_LITMUS_TEST_H
#define MPISIM_LITMUS_TEST_H

#include "tools/conform/library.h"

enum verdict {
    VERDICT_UNDECIDED,
    VERDICT_CONFORMS,
    VERDICT_VIOLATES,
    VERDICT_UNSUPPORTED,
    VERDICTS
};

struct litmus_test {
    const struct litmus *litmus;
    enum verdict verdict;
    char *reason;       /* for any verdict but VERDICT_CONFORMS; one line */
    char *failure;      /* why mpisim could not do its part, or NULL */
    GPtrArray *allowed; /* a set of outcomes; NULL if it did not come to that */
    GPtrArray *seen;    /* likewise, but never NULL */
    int launches, timeouts;

    /* Of a violation: the launch that showed it. */
    const struct outcome *offending; /* one of `seen` */
    int seed;
    char *complaint; /* as in struct launched */
};

struct litmus_test *litmus_test_new(const struct litmus *litmus);
void litmus_test_free(struct litmus_test *litmus_test);

/* Launches the program up to `repeats` times, each with other timing. A violation ends that. */
void litmus_test_run(struct litmus_test *litmus_test, const struct library *library, int repeats);

/* For a program that only measures: one launch, with no judgement of its outcome. */
void litmus_test_measure(struct litmus_test *litmus_test, const struct library *library);

const char *verdict_name(enum verdict verdict);

#endif
