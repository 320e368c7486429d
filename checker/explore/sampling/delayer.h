/* delayer.h: the chooser that makes a few messages slow in virtual time, and leaves all choices to
 * that. So the run keeps the program's own rhythm until a delay upsets it. */
#ifndef MPISIM_DELAYER_H
#define MPISIM_DELAYER_H

#include "core/world/interface/chooser.h"

struct delayer {
    struct chooser chooser;
    uint64_t seed;
    uint64_t odds;     /* one message in so many is slow... */
    GHashTable *sends; /* ...of these, unless it is NULL */
    vtime shortest, longest;
};

/* Delays any messages. `duration` and `operations` are those of the default run. */
struct delayer delayer_at_random(uint64_t seed, vtime duration, uint64_t operations);

/* Delays those sends. The length depends on `turn`, so that the first few turns cover all scales
 * evenly: a straggler often has to arrive within one short phase. */
struct delayer delayer_of_sends(uint64_t seed, vtime duration, GHashTable *sends, uint64_t turn);

/* Tells a send from the others, within this process and its forks. It is not 0. */
uint64_t delayer_name(int process, struct ordinal name);

#endif
