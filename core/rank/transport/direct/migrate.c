#include "core/rank/transport/direct/migrate.h"

#include <sched.h>
#include <stdint.h>

enum { BORNE_SHARINGS = 16 };

void migrate_if_sharing(void)
{
    static uint64_t sharings;
    cpu_set_t allowed;
    if (++sharings < BORNE_SHARINGS || (sharings & (sharings - 1)) != 0 ||
        sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
