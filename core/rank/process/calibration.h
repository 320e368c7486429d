/* calibration.h: ends a loop that repeats ever more work until it takes long enough to time.
 * Computing takes no virtual time, so such a loop would never end. */
#ifndef MPISIM_CALIBRATION_H
#define MPISIM_CALIBRATION_H

#include "core/rank/process/clock.h"
#include "core/rank/transport/link.h"

/* In real time. It starts as all zeros. */
struct calibration {
    vtime read_at, interval;
    int growths;
};

/* For each reading of a clock; `only_computed` if nothing was logged since the last. Returns 0, or
 * the real time since that one if the times between readings have long been multiplying. */
static inline vtime calibration_time(struct calibration *real, bool only_computed)
{
    enum { SHORTEST_NS = 200000, LEAST_GROWTHS = 5, LONG_NS = 2000000000 };
    vtime before = real->read_at;
    real->read_at = clock_real_ns();
    vtime interval = real->read_at - before;
    if (!only_computed || before == 0 || interval < SHORTEST_NS)
        return 0;
    /* A busy machine hides a growth now and then. */
    real->growths = interval > real->interval * 3 / 2 ? real->growths + 1 : real->growths * 2 / 3;
    real->interval = interval;
    if (real->growths < LEAST_GROWTHS || interval < LONG_NS)
        return 0;
    link_admit(IMPURITY_READS_REAL_CLOCK);
    link_admit(IMPURITY_CALIBRATES);
    return interval;
}

#endif
