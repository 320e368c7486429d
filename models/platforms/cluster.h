/* cluster.h: the modelled machine: a platform, the ranks' places on it, and its network. */
#ifndef MPISIM_CLUSTER_H
#define MPISIM_CLUSTER_H

#include "core/runtime/runtime.h"

/* All zeros but `ranks` gives the default: two ranks on each host of a cluster that fits them. */
struct cluster_options {
    int ranks;
    char *platform;     /* a SimGrid XML file, the name of a shipped one, or NULL */
    char *hostfile;     /* or NULL */
    char *hosts;        /* NULL, or the lines of a hostfile with commas between them */
    int ranks_per_host; /* 0 for the default, which is one with a platform or a hostfile */
    char *network;      /* "routes" (or NULL), or with contention "flows" or "tcp" */
};

struct cluster;

/* The command-line options that fill `options`, which must outlive the group. */
GOptionGroup *cluster_option_group(struct cluster_options *options);

/* If there is no number of ranks but a list of hosts, there is a rank for each of its slots. */
bool cluster_fill_slots(struct cluster_options *options, GError **error);

/* The options must outlive it. */
struct cluster *cluster_open(const struct cluster_options *options, GError **error);

/* Loads SimGrid and the platform, which the first run otherwise does while its ranks start. SimGrid
 * allows one platform in a process; a forked child may go on using it. An error names the file and
 * line. */
bool cluster_load(struct cluster *cluster, GError **error);

/* Sets the network and the driver of a run. They serve any number of runs, one at a time. */
void cluster_attach(struct cluster *cluster, struct run_setup *setup);

void cluster_free(struct cluster *cluster);

#endif
