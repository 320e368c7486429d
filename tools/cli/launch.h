/* launch.h: a program, a cluster and a model, assembled for any number of runs.
 * Commands use it through staging.h. */
#ifndef MPISIM_LAUNCH_H
#define MPISIM_LAUNCH_H

#include "checker/report/report.h"
#include "models/libraries/model.h"
#include "models/platforms/cluster.h"
#include "scenarios/director/scenario.h"

struct launch_options {
    struct cluster_options cluster; /* holds the number of ranks */
    char *model;
    char *scenario;
    double notice_seconds; /* 0 for the default */
    char **argv;           /* PROGRAM and its arguments; not owned */
    const char *directory; /* where it runs; NULL for the current folder; not owned */
};

struct launch {
    const struct launch_options *options;
    struct program program;
    bool has_ready_sends; /* as far as its executable shows */
    struct cluster *cluster;
    struct model *model;
    struct scenario *scenario;     /* that of --scenario, or else the program itself; or NULL */
    struct launch_options settled; /* those given, with the ranks that a scenario asks for */
    struct report *report;
    struct simulation *simulation;
};

/* -n, --model and --scenario. Put cluster_option_group(&options->cluster) beside it. */
GOptionGroup *launch_option_group(struct launch_options *options);
void launch_options_clear(struct launch_options *options);

/* Protects the inputs, prepares the report, compiles the program if it is source, and loads the
 * rest. If any of that fails, it notes why in the report and returns NULL. */
struct launch *launch_open(const struct launch_options *options, struct report *report);
void launch_free(struct launch *launch);

/* A run under the model and on the cluster, with mpisim's own input and output streams.
 * Add choosers and observers, or change the streams, before running it. */
struct run_setup launch_setup(struct launch *launch, struct findings *findings);

/* Makes the run that the report is about: records its events if the report wants them, counts it,
 * and adds its findings and its end. */
void launch_run(struct launch *launch, struct run_setup *setup, struct findings *findings,
                struct report *report);

/* Writes output of the program to mpisim's own stream 1 or 2. */
void launch_print(int stream, const char *data, size_t bytes);

/* Prints at once those of the findings that say where a silent rank is. */
void launch_print_silences(const struct findings *findings);

#endif
