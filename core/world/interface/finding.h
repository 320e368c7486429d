/* finding.h: a broken rule, as an id with arguments. checker/ puts it into words. */
#ifndef MPISIM_FINDING_H
#define MPISIM_FINDING_H

#include "core/world/interface/site.h"
#include "rule_ids.h"

#include <glib.h>

struct location {
    int job, rank;
    const struct site *site;      /* NULL if the rank was at no known place */
    int label;                    /* which of the rule's labels goes under it, from 0 */
    const char *const *arguments; /* for that label; NULL to use the finding's */
};

/* The first location is the main one. The sink copies what it keeps. */
struct finding {
    enum rule_id rule;
    const char *const *arguments;
    const struct location *locations;
    int location_count;
    uint64_t count; /* how many occurrences this stands for; 0 means 1 */
};

struct finding_sink {
    void (*add)(struct finding_sink *sink, const struct finding *finding);
    /* Optional: some process of the run has called from there. */
    void (*add_site)(struct finding_sink *sink, const struct site *site);
};

/* Tells of a check that this run needed and did not get. `location` may be NULL. */
void finding_gap(struct finding_sink *sink, const struct location *location, const char *format,
                 ...) G_GNUC_PRINTF(3, 4);

#endif
