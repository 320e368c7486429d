/* director_writer.h: writes the run that a schedule brings about as a Lua director. */
#ifndef MPISIM_DIRECTOR_WRITER_H
#define MPISIM_DIRECTOR_WRITER_H

#include "checker/report/report.h"

/* Add the observer to the run. */
struct director_writer {
    struct observer observer;
    GString *rules;
};

void director_writer_init(struct director_writer *writer);
void director_writer_clear(struct director_writer *writer);

/* A rule for each choice that differed from its default, and an expectation for each error. */
bool director_writer_save(const struct director_writer *writer, const struct report *report,
                          const char *path, GError **error);

#endif
