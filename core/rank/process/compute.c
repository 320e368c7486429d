#include "core/rank/process/compute.h"

enum { FLOPS_PER_BLOCK = 4 };

THREAD_LOCAL uint64_t compute_blocks;

void __sanitizer_cov_trace_pc(void) // NOLINT(bugprone-reserved-identifier)
{
    compute_blocks++;
}

static void spend(double flops)
{
    const double longest_ns = 1e18;
    double speed = link_identity()->host_flops;
    double ns = speed > 0 && flops > 0 ? flops / speed * VTIME_SECOND : 0;
    link_spend((vtime)(ns < longest_ns ? ns + 0.5 : longest_ns));
}

void compute_charge_blocks(void)
{
    spend((double)compute_blocks * FLOPS_PER_BLOCK);
    compute_blocks = 0;
}

void mpisim_compute(double flops)
{
    if (link_is_open())
        spend(flops);
}

vtime mpisim_clock(void)
{
    return link_is_open() ? link_clock() : 0;
}
