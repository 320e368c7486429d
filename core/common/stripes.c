#include "core/common/stripes.h"

/* Indexing a run costs about as much as comparing it so many times. */
enum { CREDIT_PER_RUN = 32, FEWEST_WORTH_KEEPING = 4 };

static int64_t modulo(intptr_t address, int64_t period)
{
    int64_t rest = address % period;
    return rest < 0 ? rest + period : rest;
}

/* The first two runs suggest the period. A phase starts below it, and may end past it. */
static void find_phase(struct stripes *stripes)
{
    const struct range *runs = stripes->runs;
    int64_t period = runs[1].start - runs[0].start;
    struct range phase = {period, 0};
    for (const struct range *run = runs; run < runs + stripes->count; run++) {
        int64_t start = modulo(run->start, period);
        if (run->end - run->start > period)
            return;
        phase = ranges_joined(phase, (struct range){start, start + (run->end - run->start)});
    }
    stripes->period = period;
    stripes->phase = phase;
}

struct stripes stripes_of(const struct range *runs, size_t count)
{
    struct stripes stripes = {runs, count};
    if (count >= FEWEST_WORTH_KEEPING) {
        stripes.credit = CREDIT_PER_RUN * (int64_t)count;
        find_phase(&stripes);
    }
    return stripes;
}

struct stripes stripes_shifted(struct stripes stripes, intptr_t shift)
{
    stripes.shift += shift;
    if (stripes.period > 0) {
        int64_t start = modulo(stripes.phase.start + shift, stripes.period);
        stripes.phase = (struct range){start, start + range_bytes(stripes.phase)};
    }
    return stripes;
}

static bool are_out_of_phase(const struct stripes *a, const struct stripes *b)
{
    return a->period > 0 && a->period == b->period && !ranges_meet(a->phase, b->phase) &&
           a->phase.end - a->period <= b->phase.start && b->phase.end - b->period <= a->phase.start;
}

/* The first run after number `index` that ends above `address`, or the count. */
static size_t skip_to(const struct stripes *stripes, size_t index, intptr_t address)
{
    size_t low = index + 1, high = low;
    address -= stripes->shift;
    for (size_t step = 1; high < stripes->count && stripes->runs[high].end <= address; step *= 2) {
        low = high + 1;
        high = (size_t)smaller((int64_t)(high + step), (int64_t)stripes->count);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stripes->runs[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool stripes_meet(struct stripes *kept, const struct stripes *other)
{
    kept->credit--;
    if (are_out_of_phase(kept, other))
        return false;
    for (size_t own = 0, theirs = 0; own < kept->count && theirs < other->count; kept->credit--) {
        struct range a = stripes_run(kept, own), b = stripes_run(other, theirs);
        if (ranges_meet(a, b))
            return true;
        if (a.end <= b.start)
            own = skip_to(kept, own, b.start);
        else
            theirs = skip_to(other, theirs, a.start);
    }
    return false;
}
