/* holdings.h: what a rank's process has of the system, which a later fork of it would not get back
 * as it was. */
#ifndef MPISIM_HOLDINGS_H
#define MPISIM_HOLDINGS_H

#include "core/wire/forking.h"

#include <sys/stat.h>

/* The files that a rank was started with. */
struct given_files {
    struct stat files[FORK_DESCRIPTORS];
};

struct given_files given_files_of(const int streams[FORK_DESCRIPTORS]);

/* The number under which the process has the last of those. 0 if it has replaced a standard stream,
 * has any other file open but a device, or has memory, signals or children that a fork shares or
 * loses. */
int holdings_spare_descriptor(int pid, const struct given_files *given);

/* The memory that a copy of it would come to own. */
int64_t holdings_private_bytes(int pid);

int64_t holdings_processor_us(int pid);

#endif
