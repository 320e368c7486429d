#include "checker/explore/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { INTERVAL_US = 250000 };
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
    const double year = 365 * 86400.0;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && seconds >= 2 * units[unit + 1].seconds)
        unit++;
    if (seconds < year)
        fprintf(stderr, "about %.0f left (%.0f %s)", runs, seconds / units[unit].seconds,
                units[unit].name);
    else
        fputs("more than a year left: try --sample", stderr);
}

void progress_show(struct progress *progress, uint64_t runs, double left)
{
    gint64 now = g_get_monotonic_time();
    double rate = (double)MAX(runs, 1) * G_USEC_PER_SEC / (double)(now - progress->started);
    fprintf(stderr, CLEAR_LINE "mpisim: %" PRIu64 " runs, %.0f runs/s, ", runs, rate);
    print_left(left, left / rate);
    progress->visible = true;
    progress->next = now + INTERVAL_US;
}

void progress_hide(struct progress *progress)
{
    if (progress->visible)
        fputs(CLEAR_LINE, stderr);
    progress->visible = false;
}
