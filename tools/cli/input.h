/* input.h: the standard input of rank 0, or a pipe that the command names, kept so that every run
 * reads the same, at any length. No more is taken from a pipe than some run asks for. */
#ifndef MPISIM_INPUT_H
#define MPISIM_INPUT_H

#include "checker/schedule/schedule.h"

enum { INPUT_SAVED_MEBIBYTES = 64 };

struct input;

/* mpisim's own standard input. A terminal goes straight to the rank, unless `keeps_typing`. */
struct input *input_new(bool keeps_typing);
struct input *input_new_from(GBytes *bytes);

/* What the schedule has; or mpisim's own, if that was too long to be saved. */
struct input *input_new_for(const struct schedule *schedule);

/* Keeps a pipe too, if the word is such as /dev/fd/63, which a shell makes of <(command). */
void input_add_named(struct input *input, const char *word);

void input_free(struct input *input);

/* The thread that feeds a pipe may last from run to run. A child of fork must call this. */
void input_stop_pump(struct input *input);

/* The descriptor for one run, or -1. It is valid until input_end_run, which is false if some of
 * the input could not be kept. For a run that `is_repeated`, named pipes are first read whole. */
int input_begin_run(struct input *input, bool is_repeated);
bool input_end_run(struct input *input);

/* As in struct run_setup, for the present run. */
const _Atomic off_t *input_fed(const struct input *input);

/* The descriptor of the file behind input_new_from. */
int input_file(const struct input *input);

/* As much as any run has read; NULL if that is more than a schedule holds. */
GBytes *input_consumed(const struct input *input);

#endif
