/* logs.h: the logs of all the ranks of one real run, read and checked. */
#ifndef MPISIM_RECORD_LOGS_H
#define MPISIM_RECORD_LOGS_H

#include "tools/record/log.h"

#include <glib.h>

struct log {
    char *path;
    GMappedFile *file;
    const struct log_header *header;
    char *directory; /* where the rank ran */
    GStrv command;
    const struct note *notes; /* not checked */
    size_t note_count;
};

extern const char *const recorded_call_names[RECORDED_CALLS];

/* Of struct log, in the order of the ranks; never empty. A rank that did not get through MPI_Init
 * has none. */
GPtrArray *logs_read(const char *folder, GError **error);

/* Whether the folder has any. */
bool logs_exist(const char *folder);

/* Removes the logs, and the folder if it has nothing else. */
void logs_remove(const char *folder);

#endif
