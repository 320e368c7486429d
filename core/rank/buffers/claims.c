#include "core/rank/buffers/claims.h"

#include "core/rank/call/memory.h"

#include <stdlib.h>

struct outline {
    struct sorted_runs *sorted; /* held */
    struct stripes stripes;
    struct piece *runs; /* NULL until it is split */
    struct buffer_claim *next_to_split;
};

struct claim_search {
    struct stripes stripes;
    struct buffer_claim *found, *to_split;
    size_t looks_left;
};

static struct buffer_claim *claim_of(struct interval *interval)
{
    return interval ? CONTAINER_OF(interval, struct piece, interval)->claim : NULL;
}

static struct intervals *home_of_whole(struct claims *claims, const struct buffer_claim *claim)
{
    return &(claim->buffer.type->dense ? claims->exact : claims->loose)[claim->access];
}

void claims_add(struct claims *claims, struct buffer_claim *claim, struct buffer buffer,
                enum access access)
{
    claim->buffer = buffer;
    claim->access = access;
    claim->whole.interval.range = buffer_range(buffer);
    claim->whole.claim = claim;
    claim->outline = NULL;
    intervals_add(home_of_whole(claims, claim), &claim->whole.interval);
    claims->count++;
}

void claims_remove(struct claims *claims, struct buffer_claim *claim)
{
    struct outline *outline = claim->outline;
    claims->count--;
    if (!outline || !outline->runs)
        intervals_remove(home_of_whole(claims, claim), &claim->whole.interval);
    if (!outline)
        return;
    for (size_t i = 0; outline->runs && i < outline->stripes.count; i++)
        intervals_remove(&claims->exact[claim->access], &outline->runs[i].interval);
    sorted_runs_release(outline->sorted);
    free(outline->runs);
    free(outline);
}

static struct outline *outline_of(struct buffer_claim *claim)
{
    if (!claim->outline) {
        struct sorted_runs *sorted = sorted_runs_of(claim->buffer);
        claim->outline = memory_new(1, sizeof *claim->outline);
        *claim->outline = (struct outline){
            sorted, stripes_shifted(sorted->stripes, (intptr_t)claim->buffer.address)};
    }
    return claim->outline;
}

static void split(struct claims *claims, struct buffer_claim *claim)
{
    struct outline *outline = claim->outline;
    intervals_remove(&claims->loose[claim->access], &claim->whole.interval);
    outline->runs = memory_new(outline->stripes.count, sizeof *outline->runs);
    for (size_t i = 0; i < outline->stripes.count; i++) {
        outline->runs[i] = (struct piece){{.range = stripes_run(&outline->stripes, i)}, claim};
        intervals_add(&claims->exact[claim->access], &outline->runs[i].interval);
    }
}

static bool misses_loose(void *context, struct interval *interval)
{
    struct claim_search *search = context;
    struct buffer_claim *claim = claim_of(interval);
    struct outline *outline = outline_of(claim);
    if (stripes_meet(&outline->stripes, &search->stripes)) {
        search->found = claim;
    } else if (stripes_should_split(&outline->stripes)) {
        outline->next_to_split = search->to_split;
        search->to_split = claim;
    }
    return !search->found;
}

static struct buffer_claim *find_loose(struct claims *claims, struct stripes stripes,
                                       struct range bounds, enum access owned_for)
{
    struct claim_search search = {stripes};
    intervals_visit(&claims->loose[owned_for], bounds, misses_loose, &search);
    for (struct buffer_claim *claim = search.to_split; claim; claim = claim->outline->next_to_split)
        split(claims, claim);
    return search.found;
}

static bool misses_exact(void *context, struct interval *interval)
{
    struct claim_search *search = context;
    if (stripes_meet(&search->stripes, &(struct stripes){&interval->range, 1}))
        search->found = claim_of(interval);
    return !search->found && --search->looks_left > 0;
}

/* Looks up the claims among the runs, or the runs among the claims if those are more. */
static struct buffer_claim *find_exact(const struct intervals *exact, struct stripes stripes,
                                       struct range bounds)
{
    struct claim_search search = {stripes, .looks_left = stripes.count};
    if (intervals_visit(exact, bounds, misses_exact, &search))
        return NULL;
    for (size_t i = 0; i < stripes.count && !search.found; i++)
        search.found = claim_of(intervals_find(exact, stripes_run(&stripes, i)));
    return search.found;
}

static inline struct buffer_claim *find_range(struct claims *claims, struct range range,
                                              enum access owned_for)
{
    struct buffer_claim *claim = claim_of(intervals_find(&claims->exact[owned_for], range));
    if (claim || !claims->loose[owned_for].root)
        return claim;
    return find_loose(claims, (struct stripes){&range, 1}, range, owned_for);
}

struct buffer_claim *claims_clash_range(struct claims *claims, struct range range,
                                        enum access access)
{
    struct buffer_claim *claim = find_range(claims, range, ACCESS_WRITE);
    return claim || access == ACCESS_READ ? claim : find_range(claims, range, ACCESS_READ);
}

static struct buffer_claim *find_with_gaps(struct claims *claims, struct buffer buffer,
                                           enum access owned_for)
{
    struct range bounds = buffer_range(buffer);
    if (!intervals_find(&claims->exact[owned_for], bounds) &&
        !intervals_find(&claims->loose[owned_for], bounds))
        return NULL;
    struct sorted_runs *sorted = sorted_runs_of(buffer);
    struct stripes stripes = stripes_shifted(sorted->stripes, (intptr_t)buffer.address);
    struct buffer_claim *claim = find_exact(&claims->exact[owned_for], stripes, bounds);
    if (!claim)
        claim = find_loose(claims, stripes, bounds, owned_for);
    sorted_runs_release(sorted);
    return claim;
}

struct buffer_claim *claims_clash(struct claims *claims, struct buffer buffer, enum access access)
{
    if (buffer.type->dense)
        return claims_clash_range(claims, buffer_range(buffer), access);
    struct buffer_claim *claim = find_with_gaps(claims, buffer, ACCESS_WRITE);
    return claim || access == ACCESS_READ ? claim : find_with_gaps(claims, buffer, ACCESS_READ);
}

intptr_t claims_next(const struct claims *claims, intptr_t address, enum access owned_for)
{
    struct range rest = {address, INTPTR_MAX};
    const struct interval *exact = intervals_find(&claims->exact[owned_for], rest);
    const struct interval *loose = intervals_find(&claims->loose[owned_for], rest);
    return smaller(exact ? exact->range.start : rest.end, loose ? loose->range.start : rest.end);
}
