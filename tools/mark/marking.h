/* marking.h: the mark of each submission to an exercise, which no other submission affects. */
#ifndef MPISIM_MARKING_H
#define MPISIM_MARKING_H

#include "tools/mark/attempt.h"

/* It owns nothing. */
struct exercise {
    const GArray *rank_counts;    /* ints */
    const char *const *options;   /* for explore */
    const char *const *arguments; /* for the program */
    const char *input;            /* a file, or NULL */
    const char *expected;         /* the text, or NULL */
    const char *const *required;  /* calls, each with any alternatives after commas; or NULL */
    const char *results;          /* the folder that gets one for each submission */
    double seconds;
    const char *max_runs;
    bool any_order;
    bool is_for_one_count; /* so a submission may rely on its number of ranks */
};

/* From best to worst. */
enum mark { MARK_PASS, MARK_UNDECIDED, MARK_WRONG_OUTPUT, MARK_FAIL, MARK_DID_NOT_RUN };

struct marking {
    const struct submission *submission;
    enum mark mark;
    char *reason;         /* or NULL */
    GList *rules;         /* the names of its findings', sorted */
    char *folder;         /* of its reports */
    struct attempt shown; /* the one that has decided the mark, until its reports are written */
};

/* A marking for each submission, in their order; or NULL if the reports cannot be written. After
 * an interruption the rest are undecided. */
GPtrArray *markings_make(const struct exercise *exercise, const GPtrArray *submissions,
                         GError **error);

#endif
