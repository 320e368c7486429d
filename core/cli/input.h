/* input.h: the standard input of rank 0, kept so that later runs and schedules get the same.
 * The first run reads it live, and takes no more of it than the program asks for. */
#ifndef MPISIM_INPUT_H
#define MPISIM_INPUT_H

#include "core/common/base.h"

#include <glib.h>

enum { INPUT_LIMIT_MEBIBYTES = 64 };

struct input;

/* mpisim's own standard input. A terminal goes straight to the rank, unless `keeps_typing`. */
struct input *input_new(bool keeps_typing);
struct input *input_new_from(GBytes *bytes);
void input_free(struct input *input);

/* The descriptor for one run, or -1. It is valid until input_end_run. */
int input_begin_run(struct input *input);
void input_end_run(struct input *input);

/* The descriptor of the file behind input_new_from. */
int input_file(const struct input *input);

/* As much as any run has read, up to the limit. */
GBytes *input_consumed(const struct input *input);

#endif
