/* timed_lines.h: the parts of a program's output that come from a clock.
 * A line is known by its shape, which is its text without numbers and spaces, so it is recognised
 * wherever another run prints it. */
#ifndef MPISIM_TIMED_LINES_H
#define MPISIM_TIMED_LINES_H

#include <stdbool.h>
#include <stdint.h>

struct timed_lines;

struct timed_lines *timed_lines_new(void);
void timed_lines_free(struct timed_lines *timed);
bool timed_lines_are_empty(const struct timed_lines *timed);

/* From what one stream held in two runs that differed only in their clocks. */
void timed_lines_learn(struct timed_lines *timed, const char *text, const char *other);

/* Adds the whole lines of the text to the digest, without what comes from a clock. Returns the
 * rest, which has no newline. */
const char *timed_lines_digest(const struct timed_lines *timed, const char *text, const char *end,
                               uint64_t *digest);

#endif
