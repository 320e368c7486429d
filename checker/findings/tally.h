/* tally.h: findings that are counted as one. Private to this folder. */
#ifndef MPISIM_TALLY_H
#define MPISIM_TALLY_H

#include "checker/findings/diagnostic.h"
#include "core/world/interface/finding.h"

/* The ranks that were at one site under one label, and the arguments of the first. */
struct tallied_site {
    const struct site *site;
    int label;
    char **arguments;
    struct rank_id first;
    struct subject subject; /* of the first, too */
    bool varies;            /* the arguments do not hold for all the ranks */
    GArray *ranks;
    GArray *calls; /* as in struct span; NULL while there are none */
};

/* The findings of one rule at one set of sites, and the arguments of the first. */
struct tally {
    enum rule_id rule;
    char **arguments;
    uint64_t count;
    GPtrArray *tallied_sites; /* in the order of the first finding's locations */
};

/* See returned.h. */
struct returned_errors {
    GPtrArray *marks; /* tallies */
    bool are_allowed;
};

/* As findings_diagnose. `sites` is the set of all those of the run. */
GPtrArray *tallies_diagnose(const GPtrArray *tallies, GHashTable *sites,
                            const struct returned_errors *returned);

#endif
