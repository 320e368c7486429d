/* output.h: puts what the ranks print into one order that never varies: the order of the turns.
 * What a process prints between a reply and its next blocking call belongs to that turn. It waits
 * in the process's pipes until then, so the output of turns that never come is dropped. */
#ifndef MPISIM_OUTPUT_H
#define MPISIM_OUTPUT_H

#include "core/runtime/channel/events.h"
#include "core/runtime/runtime.h"

struct output;

/* With `sink` NULL, ranks write to /dev/null. At most `descriptors` are kept open. */
struct output *output_new(struct events *events, struct output_sink *sink, int descriptors);
void output_free(struct output *output);

/* Opens the next process's stdout and stderr, for the caller to close. False with errno set.
 * `has_printed` is kept as struct lane says. */
bool output_add(struct output *output, const struct process *process, _Atomic uint32_t *has_printed,
                int streams[2]);

/* An epoll descriptor, for the caller to close, that is ready while a pipe of the process holds
 * data; or -1. */
int output_new_watcher(const struct output *output, const struct process *process);

/* Passes over the next process, which has no real one and takes no turns here. */
void output_skip_process(struct output *output, const struct process *process);

void output_begin_turn(struct output *output, const struct process *process);

/* The current process has blocked or ended. Calling it twice does no harm. */
void output_end_turn(struct output *output);

/* Call before a process that has blocked may print again. */
void output_before_release(struct output *output, const struct process *process);

/* The turn ends with ENTRY_QUIET, so whatever is in the pipes belongs to a later one. */
void output_skip_turn(struct output *output);

/* Passes on the output of the turns that have ended, waiting up to `timeout_ms` for an event. */
void output_flush(struct output *output, int timeout_ms);

/* Passes on what the last flush found of the current process, and returns whether there was any.
 * Its log must have been seen empty since that flush. */
bool output_stream(struct output *output);

/* Whether some output came through a pipe that several ranks had to share, and so has no order. */
bool output_is_unordered(const struct output *output);

/* Also adds what is passed on of the process to these two, making them as needed; NULL ends that.
 */
void output_copy_to(struct output *output, const struct process *process, GByteArray **copies);

/* False once there has been too much to keep. */
bool output_copies_are_whole(const struct output *output);

/* As if the process had just printed them. Either may be NULL. */
void output_insert(struct output *output, const struct process *process,
                   GByteArray *const printed[2]);

/* For a process that outlasts the run: the caller takes over the ends that its pipes are read from,
 * and lends them to each later run in place of output_add. */
void output_disown(struct output *output, const struct process *process, int pipes[2]);
bool output_borrow(struct output *output, const struct process *process,
                   _Atomic uint32_t *has_printed, const int pipes[2]);

#endif
