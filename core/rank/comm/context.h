/* context.h: the 64-bit names of communicators.
 * No process hands them out: each member computes the same one from the same history. */
#ifndef MPISIM_CONTEXT_H
#define MPISIM_CONTEXT_H

#include "core/rank/comm/comm.h"

uint64_t context_mix(uint64_t context, uint64_t detail);
uint64_t context_of_text(const char *text);

/* A new context. Every member must derive it at the same point among its calls on `parent`. */
uint64_t context_derive(struct comm *parent);

/* For members with no parent to count on: a new context each time that they use the same key. */
uint64_t context_repeat(uint64_t key);

#endif
