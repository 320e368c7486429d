#include "core/common/stripes.h"

#include <string.h>

/* Indexing a run costs about as much as comparing it so many times. */
enum { CREDIT_PER_RUN = 32, FEWEST_WORTH_KEEPING = 4 };

/* The first two runs suggest the period. Phases count from 0 to twice that, so they do not wrap. */
static void find_phase(struct stripes *stripes)
{
    const struct range *runs = stripes->runs;
    int64_t period = runs[1].start - runs[0].start;
    struct range phase = {period, 0};
    for (const struct range *run = runs; run < runs + stripes->count; run++) {
        int64_t start = (int64_t)((uint64_t)run->start % (uint64_t)period);
        if (run->end - run->start > period)
            return;
        phase = ranges_joined(phase, (struct range){start, start + (run->end - run->start)});
    }
    stripes->period = period;
    stripes->phase = phase;
}

struct stripes stripes_leading(const struct range *runs, size_t count)
{
    struct stripes stripes = {runs, 1};
    while (stripes.count < count && runs[stripes.count].start >= runs[stripes.count - 1].end)
        stripes.count++;
    if (stripes.count >= FEWEST_WORTH_KEEPING) {
        stripes.credit = CREDIT_PER_RUN * (int64_t)stripes.count;
        find_phase(&stripes);
    }
    return stripes;
}

bool stripes_equal(const struct stripes *a, const struct stripes *b)
{
    return a->count == b->count && memcmp(a->runs, b->runs, a->count * sizeof *a->runs) == 0;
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

struct range stripes_first_shared(struct stripes *kept, const struct stripes *other)
{
    kept->credit--;
    if (are_out_of_phase(kept, other))
        return (struct range){0};
    for (size_t own = 0, theirs = 0; own < kept->count && theirs < other->count; kept->credit--) {
        struct range a = kept->runs[own], b = other->runs[theirs];
        if (ranges_meet(a, b))
            return ranges_shared(a, b);
        if (a.end <= b.start)
            own = skip_to(kept, own, b.start);
        else
            theirs = skip_to(other, theirs, a.start);
    }
    return (struct range){0};
}
