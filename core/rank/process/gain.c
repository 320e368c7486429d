#include "core/rank/process/gain.h"

#include "core/rank/call/call.h"
#include "core/rank/call/memory.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/role.h"
#include "core/rank/transport/link.h"

#include <errno.h>

/* Past so much, the gains are too small for a date to overflow. */
#define GAIN_LIMIT (VTIME_SECOND * 3600 * 24 * 365 * 10)

static struct {
    vtime total;
    vtime *by_site; /* -1 until it has been asked for */
    uint32_t sites, asked;
} gains;

static vtime gain_here(void)
{
    site_id site = call_site();
    if (site >= gains.sites) {
        gains.by_site = memory_resize(gains.by_site, 2 * (size_t)site + 1, sizeof *gains.by_site);
        while (gains.sites <= 2 * site)
            gains.by_site[gains.sites++] = -1;
    }
    if (gains.by_site[site] < 0) {
        struct entry entry = {.type = ENTRY_PROCESS, .site = site};
        entry.process.event = PROCESS_READS_CLOCK;
        entry.process.nth = ++gains.asked;
        vtime gain = link_ask(&entry)->completions[0].bytes * MILLISECOND_NS;
        gains.by_site[site] = gain;
    }
    return gains.total < GAIN_LIMIT ? gains.by_site[site]
                                    : smaller(gains.by_site[site], VTIME_SECOND);
}

vtime gain_at_reading(const void *caller)
{
    if (!link_settings()->clocks_steered || !role_is_simulated())
        return 0;
    if (!caller) {
        gains.total += gain_here();
    } else if (role_may_speak()) {
        int program_errno = errno;
        struct call call;
        call_begin_aside(&call, caller);
        gains.total += gain_here();
        call_end(&call, MPI_SUCCESS);
        errno = program_errno;
    }
    return gains.total;
}

vtime gain_so_far(void)
{
    return gains.total;
}
