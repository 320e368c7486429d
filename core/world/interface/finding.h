/* finding.h: a broken rule, as an id with arguments. checker/ puts it into words. */
#ifndef MPISIM_FINDING_H
#define MPISIM_FINDING_H

#include "core/wire/fact.h"
#include "core/world/interface/site.h"
#include "core/world/interface/subject.h"
#include "rule_ids.h"

#include <glib.h>

struct location {
    int job, rank;
    const struct site *site;      /* NULL if the rank was at no known place */
    int label;                    /* which of the rule's labels goes under it: see LABEL */
    const char *const *arguments; /* its OWN_ARGUMENTS, or NULL to use the finding's */
    struct subject subject;
    call_id call; /* which of those that the rank has made there */
};

/* Labels that any rule can have, for the collective at which the ranks' paths parted: with evidence
 * that this put them out of step, or without. */
enum { LABEL_OUT_OF_STEP = 1000, LABEL_OTHER_PATH };

static inline struct location labelled(struct location location, int label)
{
    location.label = label;
    return location;
}

static inline struct location in_call(struct location location, call_id call)
{
    location.call = call;
    return location;
}

/* The first location is the main one. The sink copies what it keeps. */
struct finding {
    enum rule_id rule;
    const char *const *arguments;
    const struct location *locations;
    int location_count;
    uint64_t count; /* how many occurrences this stands for; 0 means 1 */
};

/* The arguments are given by name, as for RULE_ARGUMENTS. */
#define FINDING(rule, locations, location_count, ...)                                              \
    (&(struct finding){(rule).id, RULE_ARGUMENTS(rule, __VA_ARGS__), locations,                    \
                       (int)(location_count)})

struct finding_sink {
    void (*add)(struct finding_sink *sink, const struct finding *finding);
    /* Optional: some process of the run has called from there. */
    void (*add_site)(struct finding_sink *sink, const struct site *site);
};

/* Tells of a check that this run needed and did not get. `location` may be NULL. */
void finding_gap(struct finding_sink *sink, const struct location *location, const char *format,
                 ...) G_GNUC_PRINTF(3, 4);

#endif
