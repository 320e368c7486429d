/* platform.h: a SimGrid platform file, checked and rewritten so that SimGrid can take it.
 * Nothing that the file refers to is opened: no DTD, entity or profile. */
#ifndef MPISIM_PLATFORM_H
#define MPISIM_PLATFORM_H

#include "core/common/base.h"

#include <glib.h>

struct platform {
    char *name;
    GString *xml;        /* each element on the line where the file has it */
    GPtrArray *settings; /* its <config> of the network model, as "name:value" */
    int settings_line;
    int unknown_model_line; /* of a network/model that was left out of them, or 0 */
    bool shipped;           /* it comes with mpisim */
    bool uniform;           /* one flat cluster: any two hosts have the same route */
    bool has_loopback;      /* it says what a message within a host costs */
};

/* `name` is a path, a shipped platform, or NULL for the default cluster. A uniform platform is cut
 * down to its first `wanted_hosts`; the default cluster has just so many. */
struct platform *platform_read(const char *name, int wanted_hosts, GError **error);

void platform_free(struct platform *platform);

#endif
