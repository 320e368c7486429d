#include "core/rank/startup/startup.h"

#include "core/rank/call/site.h"
#include "core/rank/datatype/datatype.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/startup/confinement.h"
#include "core/rank/startup/crash.h"
#include "core/rank/startup/forking.h"
#include "core/rank/transport/direct/direct.h"
#include "core/rank/transport/link.h"
#include "core/wire/forking.h"
#include "core/wire/rank_variables.h"

#include <stdio.h>
#include <stdlib.h>

/* The part that is the same for all ranks, and so is done before they are forked. */
static void prepare(void)
{
    static bool prepared;
    if (prepared)
        return;
    prepared = true;
    site_setup();
    datatype_setup();
    lifecycle_setup();
    crash_setup();
}

bool startup_is_alone(void)
{
    return !link_is_open() && !getenv(CHANNEL_VARIABLE);
}

void startup_finish(void)
{
    static bool finished;
    if (finished && link_is_open())
        return;
    link_open();
    finished = true;
    prepare();
    crash_reclaim_signals();
}

__attribute__((constructor)) static void load(int argc, char **argv)
{
    if (!getenv(CHANNEL_VARIABLE))
        return;
    /* Whole lines reach the simulator when they are printed, and so survive a crash. */
    setvbuf(stdout, NULL, _IOLBF, 0);

    link_serve_debugger();
    python_setup();

    const char *socket_name = getenv(FORKING_VARIABLE);
    if (!socket_name)
        return;
    int socket = (int)strtol(socket_name, NULL, 10);
    unsetenv(FORKING_VARIABLE);
    prepare();
    if (mpisim_before_fork)
        mpisim_before_fork(argv);
    struct channel *channel = link_channel();
    char *numbers[COUNT_OF(rank_variables)];
    for (size_t i = 0; i < COUNT_OF(rank_variables); i++)
        numbers[i] = getenv(rank_variables[i].name);
    const char *confining = getenv(CONFINING_VARIABLE);
    if (confining && *confining == '1')
        confinement_enter();
    int spare = -1;
    link_attach(forking_serve(socket, channel, &spare));
    direct_setup(link_settings()->direct ? spare : -1);
    /* The simulator has left room for any rank. */
    for (size_t i = 0; i < COUNT_OF(rank_variables); i++) {
        if (numbers[i])
            digits_write(numbers[i],
                         (uint64_t)rank_variable_value(&rank_variables[i], link_identity()), 10);
    }
}
