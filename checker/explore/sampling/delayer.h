/* delayer.h: the chooser that makes a few messages slow in virtual time, and leaves all choices to
 * that. So the run keeps the program's own rhythm until a delay upsets it. */
#ifndef MPISIM_DELAYER_H
#define MPISIM_DELAYER_H

#include "core/world/interface/chooser.h"

struct delayer {
    struct chooser chooser;
    uint64_t seed;
    uint64_t odds;     /* one message in so many is slow... */
    GHashTable *sends; /* ...or, unless this is NULL, each of these */
    vtime longest;
};

/* `duration` and `operations` are those of the default run. */
struct delayer delayer_make(uint64_t seed, vtime duration, uint64_t operations, GHashTable *sends);

/* Tells a send from the others, within this process and its forks. It is not 0. */
uint64_t delayer_name(int process, struct ordinal name);

#endif
