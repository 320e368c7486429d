/* dice.h: the chooser that makes a random legal schedule from a seed.
 * It picks only among answers that are possible when it is asked, and reaches late senders by
 * putting choices off. Each throw depends on the seed and the choice's name alone. */
#ifndef MPISIM_DICE_H
#define MPISIM_DICE_H

#include "core/world/chooser.h"

struct dice {
    struct chooser chooser;
    uint64_t seed;
};

struct dice dice_make(uint64_t seed);

/* A well-mixed number that depends on both. */
uint64_t dice_mix(uint64_t seed, uint64_t value);

#endif
