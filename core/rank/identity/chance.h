/* chance.h: the system's random numbers, which follow from the process's id and so from the seed.
 */
#ifndef MPISIM_CHANCE_H
#define MPISIM_CHANCE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whether the path is that of a random device which mpisim stands in for. */
bool chance_is_device(const char *path);

/* For a descriptor of such a device. */
void chance_take_over(int descriptor);

/* As fopen, for reading it. */
FILE *chance_open_stream(const char *path);

/* Fills the buffer, if the descriptor has been taken over. */
bool chance_read(int descriptor, void *buffer, size_t bytes);

/* How many numbers have been drawn. */
uint64_t chance_draws(void);

#endif
