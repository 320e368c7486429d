/* player.h: plays the ranks of a program straight against the world, by writing their entries. */
#ifndef MPISIM_PLAYER_H
#define MPISIM_PLAYER_H

#include "checker/runner/runner.h"
#include "core/runtime/reuse/replay_cache.h"
#include "tests/unit/reference/toy.h"

struct player {
    struct runner runner;
    const struct toy *toy;
    struct replay_cache *replay_cache; /* or NULL */
    struct outcome outcome;            /* what the ranks printed in the latest quick run */
    int reused_turns;
};

/* Whether a rank's state has that call's result to its end. */
static inline bool player_remembers(int call)
{
    return call % 4 == 0;
}

void player_init(struct player *player, const struct toy *toy);
void player_clear(struct player *player);

#endif
