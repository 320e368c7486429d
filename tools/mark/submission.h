/* submission.h: what one student has handed in, which is a file or a folder of files. */
#ifndef MPISIM_SUBMISSION_H
#define MPISIM_SUBMISSION_H

#include "core/common/base.h"

#include <glib.h>

struct submission {
    char *name; /* unique among those of its folder */
    GStrv sources;
    GStrv command; /* PROGRAM for mpisim, or NULL... */
    char *problem; /* ...and why there is none */
};

/* Those in the folder, in the order of their names. Hidden files, headers, text files and the
 * `ignored` paths, which may be NULL each, are none. */
GPtrArray *submissions_find(const char *folder, const char *const *ignored, size_t ignored_count,
                            GError **error);

/* Whether its source looks as if it read standard input. */
bool submission_reads_input(const struct submission *submission);

/* Whether its source looks as if it shared out work among that fixed number of ranks. */
bool submission_divides_by(const struct submission *submission, int number);

/* Whether its source has the MPI call, on a line that is no comment. */
bool submission_names_call(const struct submission *submission, const char *call);

#endif
