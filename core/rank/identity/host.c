/* host.c: the name of the machine, which is that of the rank's simulated host. */
#include "core/rank/call/next.h"
#include "core/rank/process/role.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <stdio.h>
#include <sys/utsname.h>

/* NULL for the real one. A program that has yet to be forked into ranks has no host. */
static const char *host_name(void)
{
    return role_has_ids() && *link_identity()->host_name ? link_identity()->host_name : NULL;
}

static long naming_host(forwarded *next, const long *words)
{
    if (!host_name())
        return forward_call(next, words);
    size_t bytes = strlen(host_name()) + 1;
    memcpy(as_pointer(words[0]), host_name(), bytes < (size_t)words[1] ? bytes : (size_t)words[1]);
    if (bytes <= (size_t)words[1])
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

static long describing_system(forwarded *next, const long *words)
{
    int result = (int)forward_call(next, words);
    struct utsname *system = as_pointer(words[0]);
    if (result == 0 && host_name())
        snprintf(system->nodename, sizeof system->nodename, "%.64s", host_name());
    return result;
}

/* No name server knows that name, but programs expect to find their own host. */
static long resolving(forwarded *next, long *words)
{
    if (words[0] && host_name() && strcmp(as_pointer(words[0]), host_name()) == 0)
        words[0] = (long)"localhost";
    return forward_call(next, words);
}

FORWARD(gethostname, naming_host)
FORWARD(__gethostname_chk, naming_host) /* NOLINT(bugprone-reserved-identifier) */
FORWARD(uname, describing_system)
FORWARD(getaddrinfo, resolving)
FORWARD(gethostbyname, resolving)
FORWARD(gethostbyname_r, resolving)
