/* scenario.h: a Lua file with a director, expectations, and perhaps ranks of its own. */
#ifndef MPISIM_SCENARIO_H
#define MPISIM_SCENARIO_H

#include "checker/report/report.h"
#include "core/system/shipped.h"

struct scenario {
    struct judge judge; /* adds its own mistakes to a report, and checks its expectations */
    char *path;
    char *text;
    bool has_program;
    bool has_rules; /* that could rule a behaviour out */
    int ranks;      /* that it asks for, or 0 */
    char *model;    /* that it asks for, or NULL */
    struct director *director;
    struct output_sink listener, *next_sink;
    GString *output; /* the beginning of what has been printed since it last judged */
};

extern const struct shelf scenario_shelf;

/* An error names the file and line. */
struct scenario *scenario_load(const char *path, GError **error);
void scenario_free(struct scenario *scenario);

/* Lets it steer a run. The setup must have its network. */
void scenario_attach(struct scenario *scenario, struct world_setup *setup);

/* Returns a sink that passes the output on to `next`, and keeps it for the expectations. */
struct output_sink *scenario_listen(struct scenario *scenario, struct output_sink *next);

#endif
