#include "checker/explore/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* A search that will not end soon shows what it has covered, and not what is left. */
enum { INTERVAL_US = 250000, SOON_SECONDS = 30 * 86400 };
#define CLEAR_LINE "\r\033[K"

struct progress progress_start(void)
{
    gint64 now = g_get_monotonic_time();
    bool wanted = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (struct progress){.wanted = wanted, .started = now, .next = now + INTERVAL_US};
}

bool progress_is_due(const struct progress *progress)
{
    return progress->wanted && g_get_monotonic_time() >= progress->next;
}

static void print_left(double runs, double seconds)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{1, "s"}, {60, "min"}, {3600, "h"}, {86400, "days"}};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && seconds >= 2 * units[unit + 1].seconds)
        unit++;
    fprintf(stderr, "about %.0f left (%.0f %s)", runs, seconds / units[unit].seconds,
            units[unit].name);
}

void progress_show(struct progress *progress, uint64_t runs, double left,
                   const struct coverage_totals *totals)
{
    gint64 now = g_get_monotonic_time();
    double rate = (double)MAX(runs, 1) * G_USEC_PER_SEC / (double)(now - progress->started);
    fprintf(stderr, CLEAR_LINE "mpisim: %" PRIu64 " runs, %.0f runs/s, ", runs, rate);
    if (left / rate < SOON_SECONDS)
        print_left(left, left / rate);
    else
        fprintf(stderr, "tried %" PRIu64 " of %" PRIu64 ", %" PRIu64 " pairs never matched",
                totals->tried, totals->alternatives, totals->unmatched_pairs);
    progress->visible = true;
    progress->next = now + INTERVAL_US;
}

void progress_hide(struct progress *progress)
{
    if (progress->visible)
        fputs(CLEAR_LINE, stderr);
    progress->visible = false;
}
