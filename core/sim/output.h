/* output.h: puts what the ranks print into one order that never varies: the order of the turns.
 * What a process prints between a reply and its next blocking call belongs to that turn. It waits
 * in the process's pipes until then, so the output of turns that never come is dropped. */
#ifndef MPISIM_OUTPUT_H
#define MPISIM_OUTPUT_H

#include "core/sim/events.h"
#include "core/sim/simulation.h"

struct output;

/* With `sink` NULL, ranks write to /dev/null. At most `descriptors` are kept open. */
struct output *output_new(struct events *events, struct output_sink *sink, int descriptors);
void output_free(struct output *output);

/* Opens the next process's stdout and stderr, for the caller to close. False with errno set. */
bool output_add(struct output *output, const struct process *process, int streams[2]);

void output_begin_turn(struct output *output, const struct process *process);

/* The current process has blocked or ended. Calling it twice does no harm. */
void output_end_turn(struct output *output);

/* Call before a process that has blocked may print again. */
void output_before_release(struct output *output, const struct process *process);

/* Passes on all that can be, waiting up to `timeout_ms` for an event. Returns whether the current
 * process has printed. */
bool output_flush(struct output *output, int timeout_ms);

/* Whether some output came through a pipe that several ranks had to share, and so has no order. */
bool output_is_unordered(const struct output *output);

#endif
