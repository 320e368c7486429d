/* random_chooser.h: the chooser that makes a random legal schedule from a seed.
 * It picks only among answers that are possible when it is asked, and reaches late senders by
 * putting choices off. Each throw depends on the seed and the choice's name alone. */
#ifndef MPISIM_RANDOM_CHOOSER_H
#define MPISIM_RANDOM_CHOOSER_H

#include "core/world/interface/chooser.h"

struct random_chooser {
    struct chooser chooser;
    uint64_t seed;
};

struct random_chooser random_chooser_make(uint64_t seed);

#endif
