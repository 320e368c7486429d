/* launcher_options.h: the options of MPICH's and Open MPI's launchers that test scripts use. */
#ifndef MPISIM_LAUNCHER_OPTIONS_H
#define MPISIM_LAUNCHER_OPTIONS_H

#include "core/common/base.h"

#include <glib.h>

enum launcher_effect {
    LAUNCHER_IGNORED, /* it is about the real machine */
    LAUNCHER_PASSED_ON,
    LAUNCHER_RANKS,
    LAUNCHER_RANKS_PER_HOST,
    LAUNCHER_MAPPING,
    LAUNCHER_HOSTS,
    LAUNCHER_HOSTFILE,
    LAUNCHER_FOLDER,
    LAUNCHER_SEARCH_PATH,
    LAUNCHER_VARIABLE, /* for one program */
    LAUNCHER_GLOBAL_VARIABLE,
    LAUNCHER_PROGRAM_FILE,
    LAUNCHER_OUTPUT,
};

struct launcher_option {
    const char *const *names;
    int values;
    enum launcher_effect effect;
    const char *ours; /* if it is passed on: the start of our option, which the value completes */
};

#define LAUNCHER_TAGGED_LINES "--line-prefix=[1,%r]<%s>:"

static const struct launcher_option launcher_options[] = {
    {ARGUMENTS("n", "np", "c", "ranks"), 1, LAUNCHER_RANKS},
    {ARGUMENTS("ppn", "npernode", "N", "perhost"), 1, LAUNCHER_RANKS_PER_HOST},
    {ARGUMENTS("map-by"), 1, LAUNCHER_MAPPING},
    {ARGUMENTS("host", "hosts", "hostlist", "H"), 1, LAUNCHER_HOSTS},
    {ARGUMENTS("f", "hostfile", "machinefile", "default-hostfile"), 1, LAUNCHER_HOSTFILE},
    {ARGUMENTS("wdir", "wd"), 1, LAUNCHER_FOLDER},
    {ARGUMENTS("path"), 1, LAUNCHER_SEARCH_PATH},
    {ARGUMENTS("x"), 1, LAUNCHER_VARIABLE},
    {ARGUMENTS("env"), 2, LAUNCHER_VARIABLE},
    {ARGUMENTS("genv"), 2, LAUNCHER_GLOBAL_VARIABLE},
    {ARGUMENTS("configfile", "app"), 1, LAUNCHER_PROGRAM_FILE},
    {ARGUMENTS("timeout"), 1, LAUNCHER_PASSED_ON, "--max-time="},
    {ARGUMENTS("pernode"), 0, LAUNCHER_PASSED_ON, "--ranks-per-host=1"},
    {ARGUMENTS("l", "prepend-rank"), 0, LAUNCHER_PASSED_ON, "--line-prefix=[%r] "},
    {ARGUMENTS("tag-output"), 0, LAUNCHER_PASSED_ON, LAUNCHER_TAGGED_LINES},
    {ARGUMENTS("output"), 1, LAUNCHER_OUTPUT},
    {ARGUMENTS("prepend-pattern"), 1, LAUNCHER_PASSED_ON, "--line-prefix="},
    {ARGUMENTS("oversubscribe", "nooversubscribe", "allow-run-as-root", "use-hwthread-cpus",
               "bind-to-core", "bind-to-socket", "bind-to-none", "bycore", "bynode", "byslot",
               "report-bindings", "display-map", "display-allocation", "print-rank-map",
               "print-all-exitcodes", "disable-auto-cleanup", "disable-hostname-propagation",
               "enable-recovery", "get-stack-traces", "report-state-on-timeout", "noprefix",
               "genvall", "envall", "q", "quiet", "v", "verbose"),
     0},
    {ARGUMENTS("bind-to", "binding", "membind", "rank-by", "cpu-set", "cpu-list", "cpus-per-proc",
               "cpus-per-rank", "topolib", "launcher", "launcher-exec", "bootstrap", "rmk", "demux",
               "iface", "localhost", "prefix", "tmpdir", "tune", "display", "genvlist", "envlist",
               "arch"),
     1},
    {ARGUMENTS("mca", "gmca", "prtemca", "pmixmca"), 2},
};

/* The name has no dashes. NULL if there is none. */
static inline const struct launcher_option *launcher_option_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(launcher_options); i++) {
        if (g_strv_contains(launcher_options[i].names, name))
            return &launcher_options[i];
    }
    return NULL;
}

#endif
